package fakegithub

// History is where a server's commits come from. It is read at each request, with the server locked, so a test can go
// on committing and merging, and no method may call the server.
type History interface {
	// Resolve returns the commit that a name stands for, or "". The name is a commit, a branch, a tag, or a full ref
	// such as refs/heads/main. The other methods take what it returns.
	Resolve(name string) string
	// Commits returns what head has and base lacks, oldest first, or nothing if either is unknown.
	Commits(base, head string) []string
	// MergeBase returns where two commits parted, or "" if they have no common ancestor.
	MergeBase(base, head string) string
	// Changes returns what head changes since its merge base with base.
	Changes(base, head string) ([]File, error)
	// Entry returns what a commit holds at a path, and a file's content. The kind is file, dir, symlink or submodule,
	// or "" for nothing.
	Entry(commit, path string) (kind, content string, err error)
	// Tree returns every file and submodule of a commit, and no folder.
	Tree(commit string) ([]TreeEntry, error)
}

// File is a changed file.
type File struct {
	Path string `json:"filename"`
	// Status is added, modified, removed or renamed.
	Status       string `json:"status"`
	PreviousPath string `json:"previous_filename,omitempty"`
}

// TreeEntry is a file or a submodule.
type TreeEntry struct {
	// Path starts at the repository's top. ID is the blob's, or the submodule's commit.
	Path, ID  string
	Submodule bool
}
