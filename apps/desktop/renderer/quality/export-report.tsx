import type { QualityRequest } from "@plimsoll/inspector/api/quality-views";
import type { ReportFormat } from "@plimsoll/inspector/report/formats";
import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { callApi } from "../api/client.ts";
import { download } from "../api/download.ts";
import { Button } from "../components/button.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Notice } from "../components/states.tsx";

const FORMATS = [
  { value: "html", label: "HTML" },
  { value: "md", label: "Markdown" },
  { value: "csv", label: "CSV" },
  { value: "json", label: "JSON" },
] as const;

/** `request` has been scored already, so its report is quick. */
export function ExportReport({ request }: { request: QualityRequest }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [format, setFormat] = useState<ReportFormat>("html");
  const [titles, setTitles] = useState(false);
  const exporting = useMutation({
    async mutationFn(): Promise<void> {
      const file = await callApi("report", { ...request, format, titles, jobId: crypto.randomUUID() });
      if (file) download(file);
      setOpen(false);
    },
  });
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button>
          <Download /> Export
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="floating quality-export" aria-label="Export a report" align="end" sideOffset={6}>
          <SegmentedControl<ReportFormat> label="Format" value={format} options={FORMATS} onChange={setFormat} />
          <label className="field">
            <input type="checkbox" checked={titles} onChange={({ target }) => setTitles(target.checked)} />
            Include session titles
          </label>
          <p className="muted">
            {titles
              ? "A session that you have not named takes its title from your first message."
              : "It holds no message text, paths or folder names, so it can be shared."}
          </p>
          {exporting.error && <Notice tone="danger">{exporting.error.message}</Notice>}
          <Button variant="primary" aria-disabled={exporting.isPending} onClick={() => exporting.mutate()}>
            Save report
          </Button>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
