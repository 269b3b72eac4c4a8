package fakegithub

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// gitRepository is the History of a local repository. With no dir it is one without commits.
type gitRepository struct{ dir string }

func (g gitRepository) run(args ...string) (string, error) {
	if g.dir == "" {
		return "", errors.New("the fake was given no git repository")
	}
	cmd := exec.Command("git", append([]string{"-C", g.dir, "--literal-pathspecs"}, args...)...)
	// Neither the developer's settings nor a hook's GIT_DIR may change the answers.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("run git %s: %w: %s", args[0], err, stderr.Bytes())
	}
	return string(out), nil
}

func (g gitRepository) Resolve(name string) string {
	out, _ := g.run("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return strings.TrimSpace(out)
}

func (g gitRepository) Commits(base, head string) []string {
	out, _ := g.run("rev-list", "--reverse", "--date-order", "--end-of-options", head, "^"+base, "--")
	return strings.Fields(out)
}

func (g gitRepository) MergeBase(base, head string) string {
	out, _ := g.run("merge-base", "--end-of-options", base, head)
	return strings.TrimSpace(out)
}

func (g gitRepository) Changes(base, head string) ([]File, error) {
	out, err := g.run("diff", "--name-status", "--find-renames", "-z", "--end-of-options", base+"..."+head, "--")
	if err != nil {
		return nil, err
	}
	files := []File{}
	for fields := strings.Split(out, "\x00"); len(fields) > 2; fields = fields[2:] {
		file := File{Path: fields[1], Status: "modified"}
		switch fields[0][0] {
		case 'A':
			file.Status = "added"
		case 'D':
			file.Status = "removed"
		case 'R':
			file = File{Path: fields[2], Status: "renamed", PreviousPath: fields[1]}
			fields = fields[1:]
		}
		files = append(files, file)
	}
	return files, nil
}

func (g gitRepository) Entry(commit, path string) (kind, content string, err error) {
	listing, err := g.run("ls-tree", "--full-tree", commit, "--", path)
	if err != nil || listing == "" {
		return "", "", err
	}
	fields := strings.Fields(listing) // mode, type, object, path
	if kind, special := map[string]string{"040000": "dir", "120000": "symlink", "160000": "submodule"}[fields[0]]; special {
		return kind, "", nil
	}
	content, err = g.run("cat-file", "blob", fields[2])
	return "file", content, err
}

func (g gitRepository) Tree(commit string) ([]TreeEntry, error) {
	listing, err := g.run("ls-tree", "--full-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries []TreeEntry
	for line := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		object, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(object) // mode, type, id
		entries = append(entries, TreeEntry{Path: path, ID: fields[2], Submodule: fields[1] == "commit"})
	}
	return entries, nil
}
