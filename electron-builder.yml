appId: app.plimsoll.inspector
icon: resources/icon.png
directories:
  output: release
  buildResources: resources
publish: null

files:
  - dist/{desktop*.js,preload.cjs,worker.js}
  - dist/renderer/**
  - resources/{icon.png,samples/*}
  - "!node_modules/better-sqlite3/{deps,src}/**"
  - "!node_modules/node-addon-api/**"
# Worker threads load and read these from the real file system.
asarUnpack:
  - dist/worker.js
  - resources/samples/**
  - node_modules/better-sqlite3/**
# better-sqlite3's prebuilt binaries serve Node and Electron alike.
npmRebuild: false

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Setting fuses breaks the signature, without which Apple silicon will not start the app.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]
  # Offered under Open With and on the Dock icon, without becoming the default for every .jsonl file.
  fileAssociations:
    - { ext: jsonl, name: Pi session, role: Viewer, rank: Alternate }

win:
  target:
    - target: nsis
      arch: [x64, arm64]

linux:
  # `plimsoll` is the command's name.
  executableName: plimsoll-desktop
  syncDesktopName: true
  category: Development
  target: [AppImage, tar.gz]
