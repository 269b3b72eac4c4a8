package github

import (
	"context"
	"fmt"
	"net/url"
	"path"
)

type treeReply struct {
	Entries []struct {
		Path string `json:"path"`
		Type string `json:"type"`
		ID   string `json:"sha"`
	} `json:"tree"`
	Truncated bool `json:"truncated"`
}

// Tree returns the id of each file's blob and each submodule's commit, by path. The answer is whole, or an error.
func (c *Client) Tree(ctx context.Context, commit string) (map[string]string, error) {
	ids := map[string]string{}
	err := c.collectTree(ctx, commit, ".", ids)
	if err != nil {
		return nil, fmt.Errorf("list the files of commit %s: %w", commit, err)
	}
	return ids, nil
}

// collectTree adds the files under dir to ids. Where GitHub cuts the recursive listing, it takes one folder at a time.
func (c *Client) collectTree(ctx context.Context, tree, dir string, ids map[string]string) error {
	listing, err := c.readTree(ctx, tree, url.Values{"recursive": {"1"}})
	if err != nil {
		return err
	}
	folderByFolder := listing.Truncated
	if folderByFolder {
		listing, err = c.readTree(ctx, tree, nil)
		if err != nil {
			return err
		}
	}
	if listing.Truncated {
		return fmt.Errorf("the folder `%s` holds more than GitHub lists. Split it into smaller folders", dir)
	}
	for _, entry := range listing.Entries {
		name := path.Join(dir, entry.Path)
		switch {
		case entry.Type != "tree":
			ids[name] = entry.ID
		case folderByFolder:
			err := c.collectTree(ctx, entry.ID, name, ids)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Client) readTree(ctx context.Context, tree string, query url.Values) (treeReply, error) {
	listing, _, err := get[treeReply](ctx, c, "/git/trees/"+url.PathEscape(tree), query)
	if err == nil && listing.Entries == nil {
		return listing, outagef("the reply holds no tree")
	}
	return listing, err
}
