package testkit

import (
	"net"
	"os/exec"
	"testing"
	"time"
)

// Moto starts moto, which stands in for AWS, on loopback and returns its URL.
func Moto(t testing.TB) string {
	t.Helper()
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	free.Close()

	server := exec.Command(Tool(t, "moto_server"), "-H", "127.0.0.1", "-p", port)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return "http://" + address
		} else if time.Now().After(deadline) {
			t.Fatal("moto did not start: ", err)
		}
	}
}
