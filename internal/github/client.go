// Package github is tfwarden's view of one repository on GitHub or GitHub Enterprise: comments, labels, pull requests,
// files, workflow runs and issues. Lists are paged, calls are retried, and no type of go-github leaves the package.
package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/tfwarden/tfwarden/internal/httpx"
)

// Config says where the repository is and how to reach it.
type Config struct {
	// Token may be empty, which is enough to read a public repository.
	Token string
	// APIURL is the REST root, as in GITHUB_API_URL. Empty means github.com.
	APIURL string
	// GraphQLURL is as in GITHUB_GRAPHQL_URL. Empty means the one that goes with APIURL.
	GraphQLURL string
	// Repository is owner/name.
	Repository string
	HTTP       httpx.Policy
}

// Client calls GitHub about one repository. It is safe for concurrent use.
type Client struct {
	api         *gh.Client
	transport   *transport
	policy      httpx.Policy
	graphQLURL  string
	owner, repo string

	viewerMu sync.Mutex
	viewer   string
}

var repositoryPattern = regexp.MustCompile(`^[\w-][\w.-]*/[\w.-]*[\w-][\w.-]*$`)

// New checks the configuration and returns a client. It sends no request.
func New(config Config) (*Client, error) {
	if !repositoryPattern.MatchString(config.Repository) {
		return nil, fmt.Errorf("read repository %q: want owner/name, as in GITHUB_REPOSITORY", config.Repository)
	}
	apiURL := strings.TrimRight(cmp.Or(config.APIURL, "https://api.github.com"), "/")
	base, err := parseURL(apiURL + "/")
	if err != nil {
		return nil, fmt.Errorf("read GitHub API URL: %w", err)
	}
	graphQLURL := cmp.Or(config.GraphQLURL, strings.TrimSuffix(apiURL, "/v3")+"/graphql")
	if _, err := parseURL(graphQLURL); err != nil {
		return nil, fmt.Errorf("read GitHub GraphQL URL: %w", err)
	}

	httpClient := httpx.NewClient(config.HTTP)
	transport := &transport{next: httpClient.Transport, token: strings.TrimSpace(config.Token)}
	httpClient.Transport = transport
	api := gh.NewClient(httpClient)
	// WithEnterpriseURLs would append api/v3 to any URL that it doesn't recognise.
	api.BaseURL = base
	api.UserAgent = "tfwarden"

	owner, repo, _ := strings.Cut(config.Repository, "/")
	return &Client{api: api, transport: transport, policy: config.HTTP, graphQLURL: graphQLURL, owner: owner, repo: repo}, nil
}

// Now returns GitHub's clock as of its latest reply, and false before there is one. Times that are compared with
// GitHub's own must come from here, since a runner's clock can be wrong.
func (c *Client) Now() (time.Time, bool) {
	if date := c.transport.date.Load(); date != nil {
		return *date, true
	}
	return time.Time{}, false
}

// IsShortOfRequests reports whether what is only good to know should go unasked.
func (c *Client) IsShortOfRequests() bool { return c.transport.isShort.Load() }

func parseURL(text string) (*url.URL, error) {
	parsed, err := url.Parse(text)
	if err != nil || !isHTTP(parsed) || parsed.Host == "" {
		return nil, errors.New("want https:// or http:// and a host")
	}
	return parsed, nil
}

func isHTTP(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "http" }
