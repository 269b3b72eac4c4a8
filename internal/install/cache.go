package install

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Install returns a release from the cache, and reports whether it had to be
// downloaded. A release enters the cache whole and verified, by one rename, so
// that processes can share it.
func (s *Source) Install(
	ctx context.Context, cache string, name terraform.Name, v *version.Version,
) (b terraform.Binary, downloaded bool, err error) {
	dir := filepath.Join(cache, s.cacheEntry(name, v))
	b = terraform.Binary{Path: filepath.Join(dir, string(name)), Name: name, Version: v}
	if err := b.Supported(); err != nil {
		return b, false, result.Failf(result.ReasonInput, "%v", err)
	}
	if terraform.IsProgram(b.Path) {
		return b, false, nil
	}
	err = s.download(ctx, b.Path, func(ctx context.Context, t *transport, staged string) error { return s.fetchTool(ctx, t, b, staged) })
	if err != nil {
		return b, false, s.failure("download "+b.String(), name, err)
	}
	return b, true, nil
}

// cacheEntry names a release's folder. What a mirror's key vouched for is kept from
// runs that do not trust that key.
func (s *Source) cacheEntry(name terraform.Name, v *version.Version) string {
	entry := fmt.Sprintf("%s_%s_%s_%s", name, v, runtime.GOOS, runtime.GOARCH)
	if s.key != "" {
		digest := sha256.Sum256([]byte(s.key))
		entry += fmt.Sprintf("_%x", digest[:16])
	}
	return entry
}

// download has fetch leave a verified program at a path of its own, and moves that program's folder into the cache.
func (s *Source) download(ctx context.Context, program string, fetch func(ctx context.Context, t *transport, staged string) error) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	cache := filepath.Dir(filepath.Dir(program))
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(cache, ".download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	t := s.newTransport()
	defer t.close()
	if err := fetch(ctx, t, filepath.Join(staging, filepath.Base(program))); err != nil {
		return err
	}
	if err := os.Chmod(staging, 0o755); err != nil {
		return err
	}
	return moveIntoCache(staging, program)
}

func (s *Source) fetchTool(ctx context.Context, t *transport, b terraform.Binary, staged string) error {
	if err := makers[b.Name].unpack(ctx, s, t, b.Version, filepath.Dir(staged)); err != nil {
		return t.cause(err)
	}
	if err := os.Chmod(staged, 0o755); err != nil {
		return err
	}
	return s.checkStaged(ctx, staged, b)
}

// checkStaged asks a download what it is. Terraform's index is not signed, and
// can point at any other signed release. Nor does hc-install report a binary
// that it could unpack only in part.
func (s *Source) checkStaged(ctx context.Context, path string, want terraform.Binary) error {
	got, err := terraform.Inspect(ctx, path, s.environ)
	if err != nil {
		return err
	}
	if got.Name != want.Name || !got.Version.Equal(want.Version) {
		return fmt.Errorf("the archive holds %s", got)
	}
	return nil
}

// moveIntoCache makes staging the binary's folder.
func moveIntoCache(staging, program string) error {
	dir := filepath.Dir(program)
	if err := os.Rename(staging, dir); err == nil {
		return nil
	}
	if terraform.IsProgram(program) {
		return nil // another process was quicker
	}
	// What is in the way has lost its binary, or the binary its permissions.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}
