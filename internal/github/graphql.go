package github

import (
	"context"
	"net/http"
)

type graphQLRequest struct {
	Query     string              `json:"query"`
	Variables map[string][]string `json:"variables,omitempty"`
}

// refusals gives the REST status for each type of GraphQL error that is a final no. GraphQL itself answers 200, also
// for an outage or a rate limit.
var refusals = map[string]int{
	"FORBIDDEN":           http.StatusForbidden,
	"INSUFFICIENT_SCOPES": http.StatusForbidden,
	"NOT_FOUND":           http.StatusNotFound,
}

// query runs a read-only GraphQL query. Partial data is an error.
func query[T any](ctx context.Context, c *Client, request graphQLRequest) (*T, error) {
	req, err := c.api.NewRequest(http.MethodPost, c.graphQLURL, request)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Data   *T `json:"data"`
		Errors []struct {
			Type    string `json:"type"`
			Message string `json:"message"`
		} `json:"errors"`
	}
	if _, err := c.api.Do(ctx, req, &reply); err != nil {
		return nil, explain(err)
	}
	if len(reply.Errors) > 0 {
		first := reply.Errors[0]
		if code, final := refusals[first.Type]; final {
			return nil, &replyError{status: code, message: first.Message}
		}
		return nil, outagef("GitHub answered: %s", first.Message)
	}
	if reply.Data == nil {
		return nil, outagef("the reply holds no data")
	}
	return reply.Data, nil
}
