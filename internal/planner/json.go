package planner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/tfwarden/tfwarden/internal/plan"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// JSONFile is the plan-json input: what `show -json` made of someone else's plan.
type JSONFile struct {
	Name  string // "-" for standard input
	Dir   workdir.Dir
	Stdin io.Reader
}

// Read reads the plan, and adds its secrets to the root's. The request is the
// user's word for how it was made.
func (f JSONFile) Read(ctx context.Context, d *WorkingDir, request Request) (Planned, error) {
	if err := ctx.Err(); err != nil {
		return Planned{}, err
	}
	planned, err := f.decode(ctx, d)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w. Check `plan-json`", workdir.Cause(err))
	}
	if err != nil {
		return Planned{}, result.Failf(result.ReasonInput, "read %s: %v", prose.Code(f.Name), workdir.Cause(err))
	}
	planned.Flags = request.Flags
	return withCoverage(planned, plan.Origin{RefreshOnly: request.RefreshOnly})
}

func (f JSONFile) decode(ctx context.Context, d *WorkingDir) (Planned, error) {
	input, size, err := f.open(ctx)
	if err != nil {
		return Planned{}, err
	}
	defer input.Close()
	return read(input, size, d)
}

// open returns a size of 0 for a stream.
func (f JSONFile) open(ctx context.Context) (input io.ReadCloser, size int64, err error) {
	if f.Name == "-" {
		return interruptible(ctx, f.Stdin), 0, nil
	}
	path := f.Dir.Abs(f.Name)
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if info.Size() > plan.MaxBytes {
		return nil, 0, plan.ErrTooLarge
	}
	input, err = os.Open(path)
	return input, info.Size(), err
}

// interruptible goes through a pipe: nothing interrupts a read of standard input,
// but a pipe can be closed.
func interruptible(ctx context.Context, input io.Reader) io.ReadCloser {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, input)
		w.CloseWithError(err)
	}()
	return r
}
