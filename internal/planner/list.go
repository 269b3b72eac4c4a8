package planner

import (
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/preview"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
	"github.com/tfwarden/tfwarden/internal/terraform"
	"github.com/tfwarden/tfwarden/internal/unmanaged"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// schemaCache has what the providers can list, by the lock file that pins them.
type schemaCache = memo.Map[string, unmanaged.Schema]

// List runs `terraform query` for a root that is planned, in a private view of it. Whatever goes wrong is a gap of the listing.
func List(ctx context.Context, d *WorkingDir, request unmanaged.Request) unmanaged.Listing {
	if !d.binary.CanQuery() {
		why := d.binary.String() + " has no `query` command. That needs Terraform " + terraform.OldestToQuery + " or later"
		return unmanaged.NotListed(result.GapSkipped, why)
	}
	listing, err := list(ctx, d, request)
	if err != nil {
		return unmanaged.Failed(err.Error())
	}
	return listing
}

func list(ctx context.Context, d *WorkingDir, request unmanaged.Request) (listing unmanaged.Listing, err error) {
	request.OwnFiles, err = readFiles(d.toolDir(), unmanaged.IsQueryFile)
	if err != nil {
		return listing, err
	}
	d.secrets.AddVariables(unmanaged.OwnSecrets(request.OwnFiles, d.values.Others), nil)
	if request.NeedsSchema() {
		request.Schema, err = d.schemas.Get(string(readLock(d.toolDir())), func() (unmanaged.Schema, error) { return readSchema(ctx, d) })
		if err != nil {
			return listing, err
		}
	}
	query := unmanaged.Prepare(request)
	if query.IsEmpty() {
		return query.Listing(unmanaged.Output{}), nil
	}
	d.log.Announce("Listing the objects beside", d.root.Name)
	output, err := runQuery(ctx, d, query)
	if err != nil {
		return listing, err
	}
	listing = query.Listing(output)
	if len(request.OwnFiles) > 0 { // they may compute secrets that no plan has shown
		for i := range listing.Gaps {
			listing.Gaps[i].Detail = secret.WithholdQuoted(d.secrets.Scrub(listing.Gaps[i].Detail), publicText(d))
		}
	}
	return listing, nil
}

func readFiles(dir string, isWanted func(name string) bool) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if entry.IsDir() || !isWanted(entry.Name()) {
			continue
		}
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, result.Failf(result.ReasonInput, "read %s: %v", prose.Code(entry.Name()), workdir.Cause(err))
		}
	}
	return files, nil
}

func (d *WorkingDir) querySettings() terraform.Settings {
	if d.unit != nil {
		return d.unit.QuerySettings()
	}
	return d.settings
}

func readSchema(ctx context.Context, d *WorkingDir) (schema unmanaged.Schema, err error) {
	runner, err := terraform.NewRunner(d.binary, d.querySettings())
	if err != nil {
		return nil, err
	}
	defer runner.Close()
	err = runner.ProviderSchemas(ctx, func(input io.Reader) (err error) {
		schema, err = unmanaged.ReadSchema(input)
		return err
	})
	return schema, withToolErrors(err, runner)
}

// runQuery returns an error only if the tool could not be started. The output has the tool's own failure.
func runQuery(ctx context.Context, d *WorkingDir, query unmanaged.Query) (output unmanaged.Output, err error) {
	folder, err := os.MkdirTemp(d.options.Temp, "query-")
	if err != nil {
		return output, err
	}
	defer os.RemoveAll(folder)
	settings := d.querySettings()
	settings.Dir, err = buildQueryView(folder, d, query.Files)
	if err != nil {
		return output, err
	}
	runner, err := terraform.NewRunner(d.binary, settings)
	if err != nil {
		return output, err
	}
	defer runner.Close()
	err = runner.Query(ctx, func(input io.Reader) (err error) {
		output, err = unmanaged.ReadOutput(input)
		return err
	})
	if err != nil {
		output.Failure = withToolErrors(err, runner).Error()
	}
	return output, nil
}

// buildQueryView returns a view of the root that has the files in place of its own. A nil file is only taken away.
func buildQueryView(folder string, d *WorkingDir, files map[string][]byte) (string, error) {
	root := d.configuration()
	if d.unit != nil {
		root = preview.Root{Dir: d.toolDir()}
	}
	view, err := preview.Build(folder, root, nil)
	if err != nil {
		return "", err
	}
	for name, content := range files {
		file := filepath.Join(view, name)
		if err := os.Remove(file); err != nil && !os.IsNotExist(err) { // never write through the link
			return "", err
		}
		if content == nil {
			continue
		}
		if err := os.WriteFile(file, content, 0o600); err != nil {
			return "", err
		}
	}
	return view, nil
}

// withToolErrors adds the summaries of what the tool wrote to standard error. A crashed provider's dump is left out.
func withToolErrors(err error, runner *terraform.Runner) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, diagnostic := range runner.Reported() {
		text += "\n" + diagnostic.Summary
	}
	return result.Failf(result.ReasonPlan, "%s", text)
}

// StateStore is where the root's state is kept. It comes after Init.
func (d *WorkingDir) StateStore() unmanaged.StateStore {
	backend, err := d.runner.Backend()
	if err != nil || backend.Type != "s3" { // Init has reported the error
		return unmanaged.StateStore{}
	}
	return unmanaged.StateStore{Bucket: backend.Setting("bucket"), LockTable: backend.Setting("dynamodb_table")}
}
