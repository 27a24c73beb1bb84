import type { ContextMenuParams, MenuItemConstructorOptions as MenuItem } from "electron";

export interface MenuActions {
  chooseFile(): void;
  chooseFolder(): void;
  go(hash: string): void;
}

export function applicationMenu(platform: NodeJS.Platform, actions: MenuActions): MenuItem[] {
  const mac = platform === "darwin";
  const onMac = (...items: MenuItem[]): MenuItem[] => (mac ? items : []);
  return [
    ...onMac({ role: "appMenu" }),
    {
      label: "&File",
      submenu: [
        { label: "Open File…", accelerator: "CmdOrCtrl+O", click: actions.chooseFile },
        { label: "Open Folder…", accelerator: "CmdOrCtrl+Shift+O", click: actions.chooseFolder },
        ...onMac({ role: "recentDocuments", submenu: [{ role: "clearRecentDocuments" }] }),
        { type: "separator" },
        { role: mac ? "close" : "quit" },
      ],
    },
    // On macOS, copy and paste work only through this menu.
    { role: "editMenu" },
    {
      label: "&View",
      submenu: [
        { label: "Sessions", accelerator: "CmdOrCtrl+1", click: (): void => actions.go("#/") },
        { label: "Overview", accelerator: "CmdOrCtrl+2", click: (): void => actions.go("#/overview") },
        { label: "Quality", accelerator: "CmdOrCtrl+3", click: (): void => actions.go("#/quality") },
        { label: "Memory", accelerator: "CmdOrCtrl+4", click: (): void => actions.go("#/memory") },
        { type: "separator" },
        { role: "resetZoom" },
        { role: "zoomIn" },
        { role: "zoomOut" },
        { role: "togglefullscreen" },
        { type: "separator" },
        { role: "reload" },
        { role: "toggleDevTools" },
      ],
    },
    { role: "windowMenu" },
    ...(mac ? [] : [{ role: "help", submenu: [{ role: "about" }] } satisfies MenuItem]),
  ];
}

export function contextMenu({ isEditable, selectionText }: ContextMenuParams): MenuItem[] {
  if (isEditable) return [{ role: "cut" }, { role: "copy" }, { role: "paste" }, { role: "selectAll" }];
  return selectionText ? [{ role: "copy" }] : [];
}
