appId: app.plimsoll.inspector
icon: resources/icon.png
directories:
  output: release
  buildResources: resources
publish: null

files:
  - dist/{desktop*.js,preload.cjs,worker*.js}
  - dist/renderer/**
  - dist/licenses/{main,renderer,worker}.txt
  - resources/{icon.png,persona-core.md,samples/*}
  - LICENSE
  - "!node_modules/better-sqlite3/{deps,src}/**"
  - "!node_modules/node-addon-api/**"
# Worker threads load and read these from the real file system.
asarUnpack:
  - dist/worker*.js
  # It says that those are ES modules. Without it, Node would ask whichever package.json lies above the app.
  - package.json
  - resources/{persona-core.md,samples/*}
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

# Each system keeps one SQLite binary. A list with nothing but exclusions would let the whole checkout in.
mac:
  files: [package.json, "!node_modules/better-sqlite3/prebuilds/!(darwin-${arch}).node"]
  category: public.app-category.developer-tools
  target:
    - target: dmg
      arch: [arm64, x64]
  # Offered under Open With and on the Dock icon, without becoming the default for every .jsonl file.
  fileAssociations:
    - { ext: jsonl, name: Pi session, role: Viewer, rank: Alternate }

win:
  files: [package.json, "!node_modules/better-sqlite3/prebuilds/!(win32-${arch}).node"]
  target:
    - target: nsis
      arch: [x64, arm64]

linux:
  files: [package.json, "!node_modules/better-sqlite3/prebuilds/!(linux-${arch}).node"]
  # `plimsoll` is the command's name.
  executableName: plimsoll-desktop
  syncDesktopName: true
  category: Development
  target: [AppImage, tar.gz]
