//go:build e2e

package calendars_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const username, password = "sam", "abcd-efgh-ijkl-mnop"

// radicale is a real CalDAV server with one account.
type radicale struct {
	URL, dir, address string
	command           *exec.Cmd
}

func write(path, content string) string {
	GinkgoHelper()
	Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	Expect(os.WriteFile(path, []byte(content), 0o600)).To(Succeed())
	return path
}

func startRadicale() *radicale {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	r := &radicale{URL: "http://" + free.Addr().String(), address: free.Addr().String(), dir: GinkgoT().TempDir()}
	Expect(free.Close()).To(Succeed())
	r.start()
	DeferCleanup(r.stop)
	return r
}

func (r *radicale) start() {
	r.command = exec.Command("radicale", "--config", "", "--server-hosts", r.address, "--storage-filesystem-folder", filepath.Join(r.dir, "collections"),
		"--auth-type", "htpasswd", "--auth-htpasswd-encryption", "plain", "--auth-htpasswd-filename", write(filepath.Join(r.dir, "users"), username+":"+password))
	r.command.Stdout, r.command.Stderr = GinkgoWriter, GinkgoWriter
	r.command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	Expect(r.command.Start()).To(Succeed(), "install the package radicale")
	Eventually(func() error {
		conn, err := net.Dial("tcp", r.address)
		if err == nil {
			conn.Close()
		}
		return err
	}).Should(Succeed())
}

func (r *radicale) stop() {
	_ = r.command.Process.Kill() // It may have been stopped already.
	_ = r.command.Wait()
}

func (r *radicale) send(method, path, body string) {
	GinkgoHelper()
	request := must(http.NewRequestWithContext(context.Background(), method, r.URL+"/"+username+"/"+path, strings.NewReader(body)))
	request.SetBasicAuth(username, password)
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	Expect(response.StatusCode).To(BeNumerically("<", 300), "%s %s: %s", method, path, must(io.ReadAll(response.Body)))
}

func (r *radicale) makeCalendar(path, name, component string) {
	GinkgoHelper()
	r.send("MKCALENDAR", path+"/", `<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><set><prop><displayname>`+name+
		`</displayname><C:supported-calendar-component-set><C:comp name="`+component+`"/></C:supported-calendar-component-set></prop></set></C:mkcalendar>`)
}

// put stores an event and its exceptions. Each is given as its lines, parted by spaces.
func (r *radicale) put(path string, events ...string) {
	GinkgoHelper()
	parts := []string{"BEGIN:VCALENDAR VERSION:2.0 PRODID:test BEGIN:VTIMEZONE TZID:America/New_York " +
		"BEGIN:DAYLIGHT DTSTART:20070311T020000 RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=2SU TZOFFSETFROM:-0500 TZOFFSETTO:-0400 END:DAYLIGHT " +
		"BEGIN:STANDARD DTSTART:20071104T020000 RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=1SU TZOFFSETFROM:-0400 TZOFFSETTO:-0500 END:STANDARD END:VTIMEZONE"}
	for _, event := range events {
		parts = append(parts, "BEGIN:VEVENT DTSTAMP:20260101T000000Z UID:"+filepath.Base(path), event, "END:VEVENT")
	}
	r.send(http.MethodPut, path+".ics", strings.ReplaceAll(strings.Join(parts, " ")+" END:VCALENDAR ", " ", "\r\n"))
}
