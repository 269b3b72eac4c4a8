package fakebackend_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tfwarden/tfwarden/internal/test/fakebackend"
)

func TestProtocol(t *testing.T) {
	backend := fakebackend.New(t)
	expect := func(method, query, body string, status int, text string) {
		t.Helper()
		req, err := http.NewRequestWithContext(t.Context(), method, backend.Address("envs/prod")+query, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		req.SetBasicAuth("terraform", "right")
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		if reply, _ := io.ReadAll(resp.Body); resp.StatusCode != status || !strings.Contains(string(reply), text) {
			t.Fatalf("%s: got %d %q, want %d with %q", method, resp.StatusCode, reply, status, text)
		}
	}
	const mine = `{"ID":"mine"}`

	expect(http.MethodGet, "", "", http.StatusNotFound, "")
	backend.HoldLock("envs/prod")
	expect("LOCK", "", mine, http.StatusLocked, fakebackend.OtherLockID)
	expect("UNLOCK", "", mine, http.StatusConflict, "")
	expect(http.MethodPost, "?ID=mine", "state", http.StatusConflict, "")
	backend.ReleaseLock("envs/prod")
	expect("LOCK", "", mine, http.StatusOK, "")
	expect(http.MethodPost, "?ID=mine", "state", http.StatusOK, "")
	backend.RefuseWrites(true)
	expect(http.MethodPost, "?ID=mine", "lost", http.StatusForbidden, "")
	expect("UNLOCK", "", mine, http.StatusOK, "")
	backend.RequirePassword("right")
	expect(http.MethodGet, "", "", http.StatusOK, "state")
	backend.RequirePassword("another")
	expect(http.MethodGet, "", "", http.StatusUnauthorized, "")

	if backend.Writes("envs/prod") != 1 || backend.Locks("envs/prod") != 1 || backend.Locked("envs/prod") || backend.State("other") != nil {
		t.Error("want one write and one released lock, on one state alone")
	}
}
