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
	"syscall"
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
	// sandboxBytes is all the memory that PDFium has.
	sandboxBytes, sandboxPageBytes = 256 << 20, 64 << 10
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

// sandbox is memory that grows in place. Go's would be copied at each step, and so take thrice its limit.
type sandbox []byte

func (s sandbox) Reallocate(size uint64) []byte { return s[:size] }
func (sandbox) Free()                           {}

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
	compiling := p.compiled == nil
	if compiling {
		p.compiled = wazero.NewCompilationCache()
	}
	if p.idle != nil {
		p.idle.Stop()
	}
	defer func() { p.idle = time.AfterFunc(keepCompiled, p.release) }()
	memory, err := syscall.Mmap(-1, 0, sandboxBytes, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	defer syscall.Munmap(memory) //nolint:errcheck // It is a mapping.
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return sandbox(memory) }))
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithCompilationWorkers(ctx, 2), MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(p.compiled).WithMemoryLimitPages(sandboxBytes / sandboxPageBytes).WithCloseOnContextDone(true),
	})
	if err != nil {
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	defer pool.Close()
	if compiling {
		debug.FreeOSMemory()
	}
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
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: index}}
		text, err := pageText(reader, page)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			damaged++
		case tidy(text) == "":
			// A page that is quite blank lacks nothing.
			if drawn, err := reader.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page}); err != nil || drawn.Count > 0 {
				scanned++
			}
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
	case none && scanned > 0:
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
