package install

import (
	"context"
	"errors"
	"io/fs"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

func listTerraform(ctx context.Context, s *Source, t *transport) ([]*version.Version, error) {
	index := releases.Versions{Product: product.Terraform, ListTimeout: listTimeout, ApiBaseURL: s.mirror, HTTPClient: t.client()}
	sources, err := index.List(ctx)
	var versions []*version.Version
	for _, source := range sources {
		if release, ok := source.(*releases.ExactVersion); ok {
			versions = append(versions, release.Version)
		}
	}
	return versions, err
}

// unpackTerraform leaves the licence beside the binary.
func unpackTerraform(ctx context.Context, s *Source, t *transport, v *version.Version, dir string) error {
	release := releases.ExactVersion{
		Product: product.Terraform, Version: v, InstallDir: dir, Timeout: downloadTimeout,
		ApiBaseURL: s.mirror, ArmoredPublicKey: s.key, HTTPClient: t.client(),
	}
	_, err := release.Install(ctx)
	// hc-install v0.10.0 overwrites its own error as it removes an archive that it
	// has refused. It unpacks nothing, and then trips over the missing binary.
	if missing, ok := errors.AsType[*fs.PathError](err); ok && missing.Op == "chmod" && errors.Is(err, fs.ErrNotExist) {
		return errors.New("checksum mismatch, or an archive that could not be received and unpacked whole")
	}
	return err
}
