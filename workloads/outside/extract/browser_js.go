package extract

import (
	"bytes"
	"context"
	"io"
	"os"
)

const readOnly = os.O_RDONLY

// spool holds an upload in memory, since a browser has no files.
func spool(upload io.Reader) (_ *io.SectionReader, release func(), _ error) {
	file, err := io.ReadAll(upload)
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), func() {}, err
}

// pdfReader is left out of the demo, whose download PDFium would lengthen.
type pdfReader struct{}

func (*pdfReader) read(context.Context, *io.SectionReader, *excerpts) error {
	return unfit("this demo reads no PDF, though Nova does; try a text, Markdown or HTML file")
}
