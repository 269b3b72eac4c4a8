package fakegithub

import (
	"hash/crc32"
	"strings"
	"time"
)

// This file holds the objects that GitHub embeds in many replies.

type userJSON struct {
	Login     string `json:"login"`
	ID        uint32 `json:"id,omitempty"`
	Type      string `json:"type,omitempty"`
	SiteAdmin bool   `json:"site_admin"`
}

func user(login string) userJSON {
	encoded := userJSON{Login: login, ID: crc32.ChecksumIEEE([]byte(login)), Type: "User"}
	if isBot(login) {
		encoded.Type = "Bot"
	}
	return encoded
}

type repositoryJSON struct {
	ID               int64                `json:"id"`
	NodeID           string               `json:"node_id"`
	Name             string               `json:"name"`
	FullName         string               `json:"full_name"`
	Owner            userJSON             `json:"owner"`
	Private          bool                 `json:"private"`
	Visibility       string               `json:"visibility"`
	Fork             bool                 `json:"fork"`
	Description      *string              `json:"description"`
	URL              string               `json:"url"`
	HTMLURL          string               `json:"html_url"`
	DefaultBranch    string               `json:"default_branch"`
	HasIssues        bool                 `json:"has_issues"`
	Topics           []string             `json:"topics"`
	PushedAt         time.Time            `json:"pushed_at"`
	CustomProperties customPropertiesJSON `json:"custom_properties"`
}

// customPropertiesJSON has a property that is text, one that is multi-select, and one that is not set.
type customPropertiesJSON struct {
	Team       string   `json:"team"`
	Compliance []string `json:"compliance"`
	CostCentre *string  `json:"cost_centre"`
}

func (s *Server) repositoryJSON() *repositoryJSON {
	ownerName, name, _ := strings.Cut(s.Repository, "/")
	owner := user(ownerName)
	owner.Type = "Organization"
	return &repositoryJSON{
		ID:               1,
		NodeID:           "R_1",
		Name:             name,
		FullName:         s.Repository,
		Owner:            owner,
		Private:          true,
		Visibility:       "private",
		URL:              s.APIURL + "/repos/" + s.Repository,
		HTMLURL:          s.URL + "/" + s.Repository,
		DefaultBranch:    s.defaultBranch,
		HasIssues:        !s.issuesDisabled,
		Topics:           []string{"terraform"},
		PushedAt:         s.now,
		CustomProperties: customPropertiesJSON{Team: "platform", Compliance: []string{"pci", "soc2"}},
	}
}
