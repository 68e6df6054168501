# cmake --install and the Debian package. The tools get a prefix of their own,
# so that they stand beside the system's clang without replacing it.

set(default_prefix /opt/polly)
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE "${default_prefix}")
endif()

install(TARGETS clang lld opt DESTINATION bin)
if(POLLY_FLANG)
  install(TARGETS flang-new DESTINATION bin)
endif()
install(TARGETS LLVMgold DESTINATION lib)
foreach(path bin/clang++ bin/clang.cfg bin/clang++.cfg ${lld_names}
    ${borrowed_files} ${flang_links})
  cmake_path(GET path PARENT_PATH folder)
  install(FILES "${PROJECT_BINARY_DIR}/${path}" DESTINATION "${folder}")
endforeach()
install(FILES LICENSE.TXT DESTINATION share/doc)
install(DIRECTORY polly/docs/ DESTINATION share/doc)
if(LLVM_POLLY_LINK_INTO_TOOLS)
  # The licences of isl and imath ask to be passed on with them.
  install(DIRECTORY "${ISL_ROOT}/share/" DESTINATION share/doc/isl)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME polly-clang)
set(CPACK_VERBATIM_VARIABLES ON)
set(POLLY_PACKAGE_MAINTAINER "" CACHE STRING
  "Who answers for the Debian package, as NAME <ADDRESS>.")
if(POLLY_PACKAGE_MAINTAINER STREQUAL "")
  set(CPACK_PACKAGE_CONTACT "The Polly maintainers")
elseif(POLLY_PACKAGE_MAINTAINER MATCHES "^[^<>\n]+ <[^<>@ \n]+@[^<>@ \n]+>$")
  set(CPACK_PACKAGE_CONTACT "${POLLY_PACKAGE_MAINTAINER}")
else()
  message(FATAL_ERROR "POLLY_PACKAGE_MAINTAINER must have the form "
    "'NAME <ADDRESS>', but is '${POLLY_PACKAGE_MAINTAINER}'.")
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "clang, lld and opt with the polyhedral loop optimizer Polly")
set(CPACK_PACKAGE_DESCRIPTION
  "Adds -floop-optimize-aggressive to clang 19. The tools are in ${default_prefix}/bin.")
set(CPACK_PACKAGING_INSTALL_PREFIX "${default_prefix}")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianDocuments.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These own the borrowed files, and bring in the C and C++ libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-19, libclang-rt-19-dev, libomp-19-dev, llvm-19")
if(POLLY_FLANG)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libflang-19-dev")
endif()
include(CPack)
