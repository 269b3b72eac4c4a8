package fakemirror

import (
	"crypto/sha256"
	"fmt"
	"runtime"
)

// AddTerragrunt publishes a program as a version of Terragrunt, for this platform.
func (s *Server) AddTerragrunt(version string, program []byte, fault Fault) {
	dir := "/terragrunt/v" + version + "/"
	name := "terragrunt_" + runtime.GOOS + "_" + runtime.GOARCH
	sum := sha256.Sum256(program)
	if fault == BadChecksum {
		sum[0]++
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[dir+"SHA256SUMS"] = fmt.Appendf(nil, "%x  %s.zip\n%x  %s\n", sha256.Sum256(nil), name, sum, name)
	if fault != NoArchive {
		s.files[dir+name] = program
	}
}
