package fakemirror

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

// Fault is what is wrong with a release.
type Fault int

// The faults.
const (
	Sound        Fault = iota
	BadSignature       // another key signed the checksums
	BadChecksum        // the archive is not the one that was signed for
	NoArchive
)

// AddReal publishes the pinned terraform or tofu, and returns its version.
func (s *Server) AddReal(tool string) string {
	s.t.Helper()
	path := testkit.Tool(s.t, tool)
	cmd := exec.Command(path, "version", "-json")
	cmd.Env = []string{"CHECKPOINT_DISABLE=1", "HOME=" + s.t.TempDir()}
	out, err := cmd.Output()
	s.must(err)
	var answer struct {
		Version string `json:"terraform_version"`
	}
	s.must(json.Unmarshal(out, &answer))
	binary, err := os.ReadFile(path)
	s.must(err)
	s.Add(tool, answer.Version, binary, Sound)
	return answer.Version
}

// Add publishes a program as a version of terraform or tofu, for this platform.
func (s *Server) Add(tool, version string, program []byte, fault Fault) {
	s.t.Helper()
	dir := "/terraform/" + version + "/"
	extension := ".zip"
	signature := ".sig"
	pack := zipOf
	if tool == "tofu" {
		dir = "/v" + version + "/"
		extension = ".tar.gz"
		signature = ".gpgsig"
		pack = tarOf
	}
	prefix := tool + "_" + version + "_"
	name := prefix + runtime.GOOS + "_" + runtime.GOARCH + extension
	sumsName := prefix + "SHA256SUMS"
	archive, err := pack(tool, program)
	s.must(err)
	sums := fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name)
	signer := s.signer
	switch fault {
	case BadSignature:
		signer = s.newKey()
	case BadChecksum:
		archive, err = pack(tool, append(bytes.Clone(program), '\n'))
		s.must(err)
	}
	var signed bytes.Buffer
	s.must(openpgp.DetachSign(&signed, signer, strings.NewReader(sums), nil))

	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[dir+sumsName] = []byte(sums)
	s.files[dir+sumsName+signature] = signed.Bytes()
	if fault != NoArchive {
		s.files[dir+name] = archive
	}
	if tool == "tofu" {
		s.versions[tool] = append(s.versions[tool], fmt.Sprintf(`{"id":%q,"files":[%q,%q,%q]}`, version, name, sumsName, sumsName+signature))
		s.files["/api.json"] = []byte(`{"versions":[` + strings.Join(s.versions[tool], ",") + `]}`)
		return
	}
	index := fmt.Sprintf(`{"name":"terraform","version":%q,"shasums":%q,"shasums_signature":%q,"builds":[{"os":%q,"arch":%q,"filename":%q,"url":%q}]}`,
		version, sumsName, sumsName+signature, runtime.GOOS, runtime.GOARCH, name, s.URL+dir+name)
	s.versions[tool] = append(s.versions[tool], fmt.Sprintf("%q:%s", version, index))
	s.files[dir+"index.json"] = []byte(index)
	s.files["/terraform/index.json"] = []byte(`{"name":"terraform","versions":{` + strings.Join(s.versions[tool], ",") + `}}`)
}

// zipOf and tarOf do not compress, which would take seconds for a real binary.
func zipOf(name string, content []byte) ([]byte, error) {
	out := bytes.NewBuffer(make([]byte, 0, len(content)+1<<16))
	archive := zip.NewWriter(out)
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err != nil {
		return nil, err
	}
	_, err = file.Write(content)
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}

func tarOf(name string, content []byte) ([]byte, error) {
	out := bytes.NewBuffer(make([]byte, 0, len(content)+1<<16))
	stored, err := gzip.NewWriterLevel(out, gzip.NoCompression)
	if err != nil {
		return nil, err
	}
	archive := tar.NewWriter(stored)
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: int64(len(content))}); err != nil {
		return nil, err
	}
	_, err = archive.Write(content)
	err = errors.Join(err, archive.Close(), stored.Close())
	return out.Bytes(), err
}
