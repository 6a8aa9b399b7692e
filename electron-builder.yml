# Read by `npm run package`, which first builds what is listed here and writes the third-party licences.
appId: org.kernelscope.Kernelscope
copyright: Copyright © 2026 The Kernelscope authors
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null
directories:
  output: release
  buildResources: packaging

# The addon uses Node-API alone, so the one built for Node loads in Electron.
npmRebuild: false
files:
  - dist/{app.js,capture-thread.js,host.cjs,image-worker.cjs,preload.cjs}
  - dist/renderer
  - build/Release/{opencl,recorder}.node
  - kernels
  - examples/pictures
  - examples/projects
  - '!node_modules/node-addon-api'
  - '!node_modules/wasm-vips/lib/vips-{heif,jxl,resvg}.wasm'
# The LGPL asks that libvips can be replaced.
asarUnpack:
  - build/Release/{opencl,recorder}.node
  - node_modules/wasm-vips
extraResources:
  - from: .cache/THIRD-PARTY-LICENCES.txt
    to: THIRD-PARTY-LICENCES.txt
  - LICENSE
  - README.md
  - docs
electronLanguages: [en-US, en]

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableCookieEncryption: true
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Apple Silicon starts no program whose signature the fuses have broken.
  resetAdHocDarwinSignature: true

fileAssociations:
  - ext: cl
    name: OpenCL source
    description: OpenCL source
    mimeType: text/x-opencl-src
    rank: Alternate

linux:
  target: [AppImage, deb]
  icon: packaging/icons
  category: Development;Graphics;ImageProcessing
  synopsis: A workbench for OpenCL image kernels
  maintainer: The Kernelscope authors
  # `kernelscope` is the command line's name.
  executableName: kernelscope-app
  # Paths rather than URLs. Without this the AppImage's entry would pass --no-sandbox.
  executableArgs: ['%F']
  syncDesktopName: true
  # Windows and macOS know a file only by its last ending, and .json is not ours to claim.
  fileAssociations:
    - ext: kernelscope.json
      description: Kernelscope project
      mimeType: application/x-kernelscope-project
  mimeTypes: [image/png, image/jpeg, image/tiff]
  desktop:
    entry:
      GenericName: OpenCL kernel workbench
      Keywords: OpenCL;GPU;kernel;image;profiler;
deb:
  afterInstall: packaging/after-install.sh
  # scripts/package.js adds `depends`: the libraries that set-up installs.
  recommends:
    - pocl-opencl-icd | opencl-icd
    - oclgrind
extraMetadata:
  # A deb must have one.
  homepage: file:///opt/Kernelscope/resources/README.md

win:
  target: nsis
  icon: packaging/icons/512x512.png
nsis:
  oneClick: false
  # File associations need it.
  perMachine: true
  allowToChangeInstallationDirectory: true

mac:
  target: dmg
  icon: packaging/icons/512x512.png
  category: public.app-category.developer-tools
  entitlements: packaging/entitlements.plist
  entitlementsInherit: packaging/entitlements.plist
  extendInfo:
    NSCameraUsageDescription: Kernelscope runs your kernel on the camera's frames, which stay on this computer.
