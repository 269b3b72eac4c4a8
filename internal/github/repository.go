package github

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	gh "github.com/google/go-github/v60/github"
)

// maxFile is the most that the contents API sends inline.
const maxFile = 1 << 20

// File returns a file of up to 1 MiB at a branch, tag or commit. found is false only when the ref exists, the token
// can read it, and the file is not in it; every doubt is an error.
func (c *Client) File(ctx context.Context, ref, name string) (content []byte, found bool, err error) {
	content, err = c.readFile(ctx, ref, path.Clean(name))
	if err == nil {
		return content, true, nil
	}
	if NotFound(err) {
		// A missing ref and a token without access give 404 too.
		err = c.checkRefReadable(ctx, ref)
	}
	if err != nil {
		return nil, false, fmt.Errorf("read %s at %s: %w", name, ref, explain(err))
	}
	return nil, false, nil
}

// checkRefReadable reads the ref's commit, which needs the same permission as reading a file.
func (c *Client) checkRefReadable(ctx context.Context, ref string) error {
	_, _, err := c.api.Repositories.GetCommitSHA1(ctx, c.owner, c.repo, ref, "")
	if refused(err) {
		return fmt.Errorf("no such ref, or the token lacks contents: read: %w", explain(err))
	}
	return err
}

// readFile builds its own request, because go-github's GetContents refuses any name that holds two dots.
func (c *Client) readFile(ctx context.Context, ref, name string) ([]byte, error) {
	if ref == "" {
		return nil, errors.New("no ref given") // GitHub would read the default branch
	}
	if !fs.ValidPath(name) || name == "." {
		return nil, errors.New("not the path of a file inside the repository")
	}
	escaped := strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
	address := fmt.Sprintf("repos/%s/%s/contents/%s?ref=%s", c.owner, c.repo, escaped, url.QueryEscape(ref))
	req, err := c.api.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	// This media type describes a directory as one object too, instead of as an array.
	req.Header.Set("Accept", "application/vnd.github.object+json")
	var entry gh.RepositoryContent
	if _, err := c.api.Do(ctx, req, &entry); err != nil {
		return nil, err
	}
	if entry.GetType() != "file" {
		return nil, fmt.Errorf("its type is %q, not a file", entry.GetType())
	}
	if entry.GetSize() > maxFile {
		return nil, errors.New("it is over the limit of 1 MiB")
	}
	text, err := entry.GetContent()
	if err != nil {
		return nil, outagef("the reply is garbled: %w", err)
	}
	if len(text) < entry.GetSize() {
		return nil, outagef("the reply holds %d of its %d bytes", len(text), entry.GetSize())
	}
	return []byte(text), nil
}

// BranchTip returns the commit that a branch points to. A tag of the same name is never taken for it.
func (c *Client) BranchTip(ctx context.Context, branch string) (string, error) {
	ref, _, err := c.api.Git.GetRef(ctx, c.owner, c.repo, "heads/"+branch)
	if err != nil {
		return "", fmt.Errorf("read branch %s: %w", branch, explain(err))
	}
	sha := ref.GetObject().GetSHA()
	if sha == "" {
		return "", outagef("read branch %s: the reply holds no commit", branch)
	}
	return sha, nil
}

// DefaultBranch returns the name of the repository's default branch.
func (c *Client) DefaultBranch(ctx context.Context) (string, error) {
	type reply struct {
		DefaultBranch string `json:"default_branch"`
	}
	repository, _, err := get[reply](ctx, c, "", nil)
	if err != nil {
		return "", fmt.Errorf("read default branch of %s/%s: %w", c.owner, c.repo, err)
	}
	if repository.DefaultBranch == "" {
		return "", outagef("read default branch of %s/%s: the reply names none", c.owner, c.repo)
	}
	return repository.DefaultBranch, nil
}
