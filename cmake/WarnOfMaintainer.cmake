# CPack runs this when nobody has said who maintains the package.

message(WARNING "The package's Maintainer field has no address, so it is fit "
  "for your own use only. To pass it on, run:\n"
  "  utils/build '-DPOLLY_PACKAGE_MAINTAINER=NAME <ADDRESS>'")
