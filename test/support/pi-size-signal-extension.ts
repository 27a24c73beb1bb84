// A file size limit raises a signal that a full disk does not. Pi exits on it, unless another listens.
export default function () {
  process.on("SIGXFSZ", () => {});
}
