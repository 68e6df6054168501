# CPack runs this to add what Debian's policy asks of every package.

if(NOT CPACK_PACKAGE_CONTACT MATCHES "@")
  message(WARNING "The package's Maintainer field has no address, so it is fit "
    "for your own use only. To pass it on, run:\n"
    "  utils/build '-DPOLLY_PACKAGE_MAINTAINER=NAME <ADDRESS>'")
endif()

set(folder "${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/${CPACK_PACKAGE_NAME}")
set(manual "${CPACK_PACKAGING_INSTALL_PREFIX}/share/doc")
file(WRITE "${folder}/copyright"
  "Copyright (c) the contributors to LLVM and to Polly.\n\n"
  "The licence is /usr/share/common-licenses/Apache-2.0, with the exceptions in\n"
  "${manual}/LICENSE.TXT. Those of isl and imath are in\n${manual}/isl.\n")

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${folder}/changelog"
  "${CPACK_PACKAGE_NAME} (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
  "  * See CHANGELOG.md in the source.\n\n"
  " -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
execute_process(COMMAND gzip -9n "${folder}/changelog" COMMAND_ERROR_IS_FATAL ANY)
