package fakegithub

import (
	"slices"
	"strings"
	"time"
)

type graphQLRequest struct {
	Query     string `json:"query"`
	Variables struct {
		IDs []string `json:"ids"`
	} `json:"variables"`
}

type graphQLReply struct {
	Data *graphQLData `json:"data"`
	// Errors come with status 200.
	Errors []errorJSON `json:"errors,omitempty"`
}

type graphQLData struct {
	Viewer *viewerNode    `json:"viewer,omitempty"`
	Nodes  []*commentNode `json:"nodes,omitempty"`
}

type viewerNode struct {
	Login string `json:"login"`
}

// graphQL recognises tfwarden's two queries. It does not parse them, so it cannot vouch for their syntax.
func (s *Server) graphQL(c call) reply {
	request := decode[graphQLRequest](c)
	switch {
	case strings.Contains(request.Query, "nodes(ids:"):
		return ok(s.commentNodes(c.grant, request.Variables.IDs))
	case strings.Contains(request.Query, "viewer"):
		return ok(graphQLReply{Data: &graphQLData{Viewer: &viewerNode{Login: c.grant.Login}}})
	}
	return ok(graphQLReply{Errors: []errorJSON{{Message: "the fake does not know this query"}}})
}

func (s *Server) commentNodes(grant Grant, ids []string) graphQLReply {
	if len(ids) > 100 {
		return graphQLReply{Errors: []errorJSON{{Type: "ARGUMENT_LIMIT", Message: "You may not provide more than 100 node ids"}}}
	}
	answer := graphQLReply{Data: &graphQLData{Nodes: make([]*commentNode, len(ids))}}
	texts := slices.Clone(s.comments)
	for _, found := range s.issues {
		texts = append(texts, found.description())
	}
	for i, id := range ids {
		at := slices.IndexFunc(texts, func(c *comment) bool { return c.nodeID() == id })
		switch {
		case at < 0:
			answer.Errors = append(answer.Errors, errorJSON{Type: "NOT_FOUND", Message: "Could not resolve to a node with the global id of '" + id + "'"})
		case !grant.allows(s.issues[texts[at].number].scope(), levelRead):
			answer.Errors = append(answer.Errors, errorJSON{Type: "FORBIDDEN", Message: "Resource not accessible by integration"})
		default:
			answer.Data.Nodes[i] = texts[at].node()
		}
	}
	return answer
}

type commentNode struct {
	ID           string     `json:"id"`
	Body         string     `json:"body"`
	LastEditedAt *time.Time `json:"lastEditedAt"`
	Editor       *actorNode `json:"editor"`
	FirstEdits   editNodes  `json:"firstEdits"`
	LastEdits    editNodes  `json:"lastEdits"`
}

type editNodes struct {
	Nodes []editNode `json:"nodes"`
}

type editNode struct {
	EditedAt time.Time  `json:"editedAt"`
	Editor   *actorNode `json:"editor"`
}

type actorNode struct {
	Type  string `json:"__typename"`
	Login string `json:"login"`
}

// node gives the history newest first. Once a comment is edited, its original text is the oldest entry.
func (c *comment) node() *commentNode {
	node := &commentNode{ID: c.nodeID(), Body: c.Body, FirstEdits: editNodes{[]editNode{}}, LastEdits: editNodes{[]editNode{}}}
	if len(c.edits) > 0 {
		newest := c.edits[len(c.edits)-1]
		node.LastEditedAt = &newest.at
		node.Editor = actor(newest.editor)
		node.FirstEdits.Nodes = []editNode{{EditedAt: newest.at, Editor: node.Editor}}
		node.LastEdits.Nodes = []editNode{{EditedAt: c.CreatedAt, Editor: actor(c.Author)}}
	}
	return node
}

// actor drops [bot], as GraphQL does everywhere but in viewer. The empty login is a deleted account.
func actor(login string) *actorNode {
	switch {
	case login == "":
		return nil
	case isBot(login):
		return &actorNode{Type: "Bot", Login: strings.TrimSuffix(login, "[bot]")}
	}
	return &actorNode{Type: "User", Login: login}
}
