package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/tool"
)

func (j *job) findTool(ctx context.Context) (tool.Binary, error) {
	toolPath := j.ToolPath
	if toolPath != "" {
		toolPath = j.abs(toolPath)
	}
	return tool.Find(ctx, j.Tool, toolPath, j.Environ)
}

// toolchain is what the roots of one run share in finding their tools.
type toolchain struct{}
