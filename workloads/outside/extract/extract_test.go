package extract

import (
	"bytes"
	"compress/zlib"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

// service is shared, so that PDFium is compiled once.
var service = New()

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(ctx context.Context, format, file string) (*outsidev1.Extract, error) {
	return service.extract(ctx, format, io.NewSectionReader(strings.NewReader(file), 0, int64(len(file))))
}

func outline(extract *outsidev1.Extract) string {
	var all []string
	for _, e := range extract.GetExcerpts() {
		all = append(all, fmt.Sprintf("%d [%s] %s", e.GetPage(), e.GetHeading(), e.GetText()))
	}
	return strings.Join(all, "\n")
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for format, sample := range map[string][2]string{
		formatText: {
			"The café on the corner keeps a spare key for us, and will hand it over to\nanyone who says “otter”.\n\nWifi: purple\nVet: Lindqvist\n",
			"0 [] The café on the corner keeps a spare key for us, and will hand it over to anyone who says “otter”.\nWifi: purple\nVet: Lindqvist",
		},
		formatMarkdown: {
			"---\ntags: house\n---\n# Café\n\nThe **key** is\n[here](http://example.com/a). ![](data:image/png;base64,AAAA)\n\n## Codes\n\n| Door | Code |\n|---|---|\n| Shed | 4417 |\n\n- one\n- two\n",
			"0 [] tags: house\n0 [Café] Café\nThe key is here.\n0 [Codes] Codes\nDoor: Code\nShed: 4417\none\ntwo",
		},
		formatHTML: {
			"<title>Café</title><style>p{}</style><nav><a>Home</a></nav><script>a<b</script>\n<h1>Keys</h1><p>Tom &amp; <b>Zo</b>ë\nhave one.<!-- no --><table><tr><td><p>Shed</p></td> <td><p>4417</p></table>",
			"0 [Keys] Café\nKeys\nTom & Zoë have one.\nShed: 4417",
		},
	} {
		clean := sample[0]
		for way, saved := range map[string]string{
			"clean": clean, "Windows": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), "old Mac": strings.ReplaceAll(clean, "\n", "\r"),
			"UTF-16":     must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
			"1252":       must(charmap.Windows1252.NewEncoder().String(clean)),
			"decomposed": norm.NFD.String(clean),
		} {
			if got, err := read(t.Context(), format, saved); err != nil || outline(got) != sample[1] {
				t.Errorf("%s, %s: got %q (%v), want %q", format, way, outline(got), err, sample[1])
			}
		}
	}
	if got := outline(must(read(t.Context(), formatText, strings.Repeat("plain words ", 200)+"café"))); !strings.HasSuffix(got, "café") {
		t.Errorf("a late accent came out as %q", got[len(got)-20:])
	}
}

func TestLongTextIsCutSmallAndNoneIsLost(t *testing.T) {
	for _, text := range []string{strings.Repeat("A sentence of some seven or eight words. ", 2000), strings.Repeat("é", 5000)} {
		for _, format := range []string{formatText, formatMarkdown, formatHTML} {
			var joined strings.Builder
			for _, e := range must(read(t.Context(), format, text)).GetExcerpts() {
				if joined.WriteString(e.GetText()); len(e.GetText()) > mostBytes+enoughBytes {
					t.Fatalf("%s: an excerpt has %d bytes", format, len(e.GetText()))
				}
			}
			if squeeze := strings.NewReplacer(" ", "", "\n", "").Replace; squeeze(joined.String()) != squeeze(text) {
				t.Errorf("%s: the excerpts are not the text", format)
			}
		}
	}
}

// pdf has a page for each content stream. PDFium finds the objects without a table of them.
func pdf(trailer string, pages ...string) string {
	var file, kids strings.Builder
	file.WriteString("%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> endobj\n")
	for i, content := range pages {
		var packed bytes.Buffer
		packer := zlib.NewWriter(&packed)
		must(io.WriteString(packer, content))
		packer.Close()
		fmt.Fprintf(&kids, "%d 0 R ", 4+2*i)
		fmt.Fprintf(&file, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>> endobj\n", 4+2*i, 5+2*i)
		fmt.Fprintf(&file, "%d 0 obj <</Length %d/Filter/FlateDecode>> stream\n%s\nendstream endobj\n", 5+2*i, packed.Len(), packed.Bytes())
	}
	fmt.Fprintf(&file, "2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\ntrailer <</Root 1 0 R%s>>\n%%%%EOF", kids.String(), len(pages), trailer)
	return file.String()
}

const (
	writtenPage = "BT /F 12 Tf 14 TL 50 700 Td (The pressure of the caf\\351's boiler should be one and a half bar when) Tj (it is cold.) ' ET"
	drawnPage   = "0 0 100 100 re f"
)

func TestAPDFGivesItsTextByPage(t *testing.T) {
	got := must(read(t.Context(), formatPDF, pdf("", drawnPage, writtenPage, "")))
	if want := "2 [] The pressure of the café's boiler should be one and a half bar when it is cold."; outline(got) != want || got.GetPages() != 3 || !strings.Contains(got.GetOmission(), "1 of its 3 pages") {
		t.Errorf("got %v, want %q", got, want)
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	key := "<" + strings.Repeat("ab", 32) + ">"
	for _, bad := range [][3]string{
		{formatText, "", "empty"},
		{formatText, " \n\n", "no text"},
		{formatHTML, "<script>only()</script>", "no text"},
		{formatText, "PK\x03\x04\x00\x00", "not the text"},
		{formatMarkdown, `{\rtf1 Hello}`, "not the markdown"},
		{formatHTML, strings.Repeat("<h1>a</h1>b", maxExcerpts+1), "split it"},
		{formatPDF, "Hello", "not a PDF"},
		{formatPDF, pdf("", writtenPage)[:150], "damaged"},
		{formatPDF, pdf("", drawnPage), "scan"},
		{formatPDF, pdf("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", writtenPage), "encrypted"},
	} {
		if _, err := read(t.Context(), bad[0], bad[1]); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%s %.30q gave %v, want %q", bad[0], bad[1], err, bad[2])
		}
	}
}

func TestAFolderIsListedWithoutLinksAndNothingOutsideItIsRead(t *testing.T) {
	folder, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret.txt")
	list := func(folder string) (*outsidev1.ListFolderResponse, error) {
		return service.ListFolder(t.Context(), &outsidev1.ListFolderRequest{Folder: folder})
	}
	for _, absent := range []string{folder, filepath.Join(folder, "missing")} {
		if _, err := list(absent); status.Code(err) != codes.NotFound || !strings.Contains(err.Error(), "mounted") {
			t.Errorf("listing %s gave %v", absent, err)
		}
	}
	in := func(name string) string { return filepath.Join(folder, name) }
	earlier := time.Now().Add(-time.Hour)
	for _, err := range []error{
		os.WriteFile(secret, []byte("Secret"), 0o600), os.Symlink(secret, in("link.txt")), os.Symlink(filepath.Dir(secret), in("linked")),
		os.Mkdir(in("car"), 0o700), os.Mkdir(in("unmounted"), 0o700), os.WriteFile(in("car/Tyres 100%.TXT"), []byte("34 psi"), 0o600), os.Chtimes(in("car/Tyres 100%.TXT"), earlier, earlier),
		os.WriteFile(in("._notes.txt"), []byte("a"), 0o600), os.WriteFile(in("photo.jpg"), []byte("a"), 0o600),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	listed := must(list(folder))
	if files := listed.GetFiles(); len(files) != 1 || files[0].GetFresh() || !slices.Equal(listed.GetUnknown(), []string{"unmounted"}) {
		t.Fatalf("listed %v, want one file and one unknown folder", listed)
	}
	for path, want := range map[string]string{
		listed.GetFiles()[0].GetPath(): "0 [] 34 psi", "link.txt": "", "linked/secret.txt": "", must(filepath.Rel(folder, secret)): "", secret: "",
	} {
		if got, err := service.ExtractFile(t.Context(), &outsidev1.ExtractFileRequest{Folder: folder, Path: path}); outline(got.GetExtract()) != want {
			t.Errorf("%s gave %v (%v), want %q", path, got, err, want)
		}
	}
}
