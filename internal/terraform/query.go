package terraform

import (
	"context"
	"io"
)

// OldestToQuery is the first Terraform that has `query`. OpenTofu has none.
const OldestToQuery = "1.14"

// CanQuery reports whether the binary has `query`.
func (b Binary) CanQuery() bool { return b.Name == Terraform && b.atLeast(OldestToQuery, "") }

// Query runs the directory's query files, and hands read the JSON lines while the tool writes them. It fails if any
// list does, and the lines then say which. It takes no lock.
//
// It does not go through terraform-exec, which decodes each line whole, resource objects included.
func (r *Runner) Query(ctx context.Context, read func(io.Reader) error) error {
	args := []string{"query", "-json", "-no-color"}
	return r.pipe(ctx, pipedCommand{name: "query", args: args, status: "Still listing objects"}, read)
}

// ProviderSchemas hands read the JSON of the installed providers' schemas.
func (r *Runner) ProviderSchemas(ctx context.Context, read func(io.Reader) error) error {
	args := []string{"providers", "schema", "-json"}
	return r.pipe(ctx, pipedCommand{name: "providers schema", args: args, status: "Still reading the providers' schemas"}, read)
}
