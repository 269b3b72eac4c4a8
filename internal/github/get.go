package github

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	gh "github.com/google/go-github/v60/github"
)

// get decodes what is at a path under the repository into a struct of our own. go-github's structs fail on a
// multi-select custom property, in every reply that embeds a repository.
func get[T any](ctx context.Context, c *Client, path string, query url.Values) (T, *gh.Response, error) {
	var reply T
	address := fmt.Sprintf("repos/%s/%s%s", c.owner, c.repo, path)
	if len(query) > 0 {
		address += "?" + query.Encode()
	}
	req, err := c.api.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return reply, nil, err
	}
	resp, err := c.api.Do(ctx, req, &reply)
	return reply, resp, explain(err)
}

// onPage returns a query for one page of a list.
func onPage(filter url.Values, page int) url.Values {
	query := url.Values{"page": {strconv.Itoa(page)}, "per_page": {strconv.Itoa(pageSize)}}
	maps.Copy(query, filter)
	return query
}
