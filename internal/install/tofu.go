package install

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"

	"github.com/hashicorp/go-version"
	"github.com/opentofu/tofudl"
	"github.com/opentofu/tofudl/branding"

	"github.com/tfwarden/tfwarden/internal/terraform"
)

// listTofu reads the list itself, because tofudl panics on a version in a form that it does not know.
func listTofu(ctx context.Context, s *Source, t *transport) ([]*version.Version, error) {
	address := branding.DefaultDownloadAPIURL
	if s.mirror != "" {
		address = s.mirror + "/api.json"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := t.client().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var index tofudl.APIResponse
	if err := json.NewDecoder(response.Body).Decode(&index); err != nil {
		return nil, fmt.Errorf("read `api.json`: %w", err)
	}
	var versions []*version.Version
	for _, release := range index.Versions {
		if v, err := version.NewVersion(string(release.ID)); err == nil {
			versions = append(versions, v)
		}
	}
	return versions, nil
}

func unpackTofu(ctx context.Context, s *Source, t *transport, v *version.Version, dir string) error {
	// Without a client of its own, tofudl makes http.DefaultTransport demand TLS 1.3.
	options := []tofudl.ConfigOpt{tofudl.ConfigHTTPClient(t.client()), tofudl.ConfigGPGKey(s.key)}
	if s.mirror != "" {
		options = append(options, tofudl.ConfigDownloadMirrorURLTemplate(s.mirror+"/v{{ .Version }}/{{ .Artifact }}"))
	}
	downloader, err := tofudl.New(options...)
	if err != nil {
		return err
	}
	// The files' names follow from the version, which saves asking for the list.
	prefix := branding.ArtifactPrefix + v.String() + "_"
	release := tofudl.VersionWithArtifacts{ID: tofudl.Version(v.String()), Files: []string{
		prefix + "SHA256SUMS", prefix + "SHA256SUMS.gpgsig", prefix + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz",
	}}
	binary, err := downloader.DownloadVersion(ctx, release, tofudl.PlatformAuto, tofudl.ArchitectureAuto)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, string(terraform.Tofu)), binary, 0o755)
}
