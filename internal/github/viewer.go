package github

import (
	"context"
	"fmt"
	"net/http"
)

// ActionsBot is who the token of any of the repository's workflows acts as.
const ActionsBot = "github-actions[bot]"

// Viewer returns the login that the token acts as, as REST spells it: an app's ends in [bot]. Success is cached.
func (c *Client) Viewer(ctx context.Context) (string, error) {
	c.viewerMu.Lock()
	defer c.viewerMu.Unlock()
	if c.viewer != "" {
		return c.viewer, nil
	}
	login, err := c.askViewer(ctx)
	if err != nil {
		return "", fmt.Errorf("identify the token's user: %w", err)
	}
	if login == "" {
		return "", outagef("identify the token's user: the reply holds no login")
	}
	c.viewer = login
	return login, nil
}

// askViewer starts with GraphQL, which alone answers for apps. An outage must not lead to the fallback: it would take
// any app for the Actions bot, and so another's comments for ours.
func (c *Client) askViewer(ctx context.Context) (string, error) {
	type reply struct {
		Viewer struct {
			Login string `json:"login"`
		} `json:"viewer"`
	}
	data, err := query[reply](ctx, c, graphQLRequest{Query: "query { viewer { login } }"})
	if err == nil {
		return data.Viewer.Login, nil
	}
	if !refused(err) {
		return "", err
	}
	user, _, err := c.api.Users.Get(ctx, "")
	if statusOf(err) == http.StatusForbidden {
		return ActionsBot, nil
	}
	return user.GetLogin(), explain(err)
}
