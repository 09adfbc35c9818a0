//go:build !js

package extract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// sandboxPages of 64 KiB are all the memory that PDFium has.
	sandboxPages = 256 << 20 >> 16
	// keepCompiled spares the next file of a folder the seconds that compiling PDFium takes.
	keepCompiled = 30 * time.Second
)

// pdfReader runs PDFium as WebAssembly, afresh for each file and with no files or network of its
// own, so that the worst a file can do is fail.
type pdfReader struct {
	mu       sync.Mutex
	compiled wazero.CompilationCache
	idle     *time.Timer
}

func (p *pdfReader) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.compiled != nil {
		_ = p.compiled.Close(context.Background()) // It holds only memory.
		p.compiled = nil
		runtime.GC() // Machine code is unmapped by finalisers, which this lets run.
		debug.FreeOSMemory()
	}
}

func (p *pdfReader) read(ctx context.Context, file *io.SectionReader, out *excerpts) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.compiled == nil {
		p.compiled = wazero.NewCompilationCache()
	}
	if p.idle != nil {
		p.idle.Stop()
	}
	defer func() { p.idle = time.AfterFunc(keepCompiled, p.release) }()
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(ctx, 2), MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(p.compiled).WithMemoryLimitPages(sandboxPages).WithCloseOnContextDone(true),
	})
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	defer pool.Close()
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	opened, err := reader.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	if errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity) {
		return unfit("it is encrypted; open it with its password, and print it to a new PDF")
	} else if err != nil {
		return unfit("it is damaged, or is not a PDF; download or save it again")
	}
	return readPages(ctx, reader, opened.Document, out)
}

func readPages(ctx context.Context, reader pdfium.Pdfium, document references.FPDF_DOCUMENT, out *excerpts) error {
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: document})
	if err != nil {
		return unfit("it is damaged; download or save it again")
	}
	out.Pages = uint32(count.PageCount)
	scanned, damaged := 0, 0
	for index := 0; index < count.PageCount && out.err == nil; index++ {
		text, err := pageText(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: index}})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			damaged++
		case tidy(text) == "":
			scanned++
		}
		out.page = uint32(index + 1)
		paragraphs := unwrapper{out: out}
		for line := range strings.Lines(text) {
			paragraphs.add(line)
		}
		paragraphs.end()
		out.flush()
	}
	switch none := len(out.Excerpts) == 0; {
	case none && damaged > 0:
		return unfit("it is damaged, or too intricate to read; print it to a new PDF")
	case none:
		return unfit("it has pictures of pages and no text, as a scan does; have your scanner or a program such as OCRmyPDF recognise its text")
	case damaged > 0:
		out.Omission = fmt.Sprintf("%d of its %d pages could not be read, and are left out", scanned+damaged, count.PageCount)
	case scanned > 0:
		out.Omission = fmt.Sprintf("there is no text on %d of its %d pages, which may be scanned", scanned, count.PageCount)
	}
	return nil
}

func pageText(reader pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	defer func() { _, _ = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	characters, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || characters.Count <= 0 {
		return "", err
	}
	text, err := reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: characters.Count})
	if err != nil {
		return "", err
	}
	return text.Text, nil
}
