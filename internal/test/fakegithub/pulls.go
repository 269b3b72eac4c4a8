package fakegithub

import (
	"cmp"
	"slices"
	"time"
)

// PullRequest seeds an open pull request. Every field is optional.
type PullRequest struct {
	// Number defaults to the next free one, and Author to "author".
	Number int
	Author string
	// HeadSHA may also be any name that the history resolves, such as a branch. It moves only with SetHead.
	HeadSHA string
	// BaseRef defaults to the default branch, and BaseSHA to its tip in the history.
	BaseRef, BaseSHA string
	// TestMergeSHA is the merge_commit_sha until the pull request is merged.
	TestMergeSHA string
	Labels       []string
	// Files, when not nil, is served in place of git's answer.
	Files []File
}

// Lag is how far GitHub trails behind a merge, counted in lookups of the pull request by number or by commit.
type Lag struct {
	// Missing is how many lookups by commit leave it out.
	Missing int
	// NullMergeCommit is how many lookups after those show it with a null merge_commit_sha.
	NullMergeCommit int
}

type pull struct {
	headSHA, baseRef, baseSHA, mergeSHA string
	files                               []File
	mergedAt                            time.Time
	brought                             []string
	lag                                 Lag
	reviews                             []reviewJSON
}

// AddPullRequest opens a pull request and returns its number.
func (s *Server) AddPullRequest(seed PullRequest) int {
	s.t.Helper()
	defer s.lock()()
	s.mustBeFree(seed.Number)
	baseRef := cmp.Or(seed.BaseRef, s.defaultBranch)
	made := &pull{
		headSHA:  cmp.Or(s.history.Resolve(seed.HeadSHA), seed.HeadSHA),
		baseRef:  baseRef,
		baseSHA:  cmp.Or(seed.BaseSHA, s.history.Resolve("refs/heads/"+baseRef)),
		mergeSHA: seed.TestMergeSHA,
		files:    slices.Clone(seed.Files),
	}
	return s.newIssue(Issue{Number: seed.Number, Author: cmp.Or(seed.Author, "author"), Labels: seed.Labels}, made).Number
}

// SetHead records a push to a pull request. Its base commit catches up with the base branch.
func (s *Server) SetHead(number int, sha string) {
	s.t.Helper()
	defer s.lock()()
	pull := s.mustPull(number)
	s.issues[number].updatedAt = s.now
	pull.headSHA = cmp.Or(s.history.Resolve(sha), sha)
	pull.baseSHA = cmp.Or(s.history.Resolve("refs/heads/"+pull.baseRef), pull.baseSHA)
}

// Retarget changes the branch that a pull request goes into.
func (s *Server) Retarget(number int, branch string) {
	s.t.Helper()
	defer s.lock()()
	pull := s.mustPull(number)
	pull.baseRef = branch
	pull.baseSHA = cmp.Or(s.history.Resolve("refs/heads/"+branch), pull.baseSHA)
}

// Merge records a merge, which the test itself makes in git. mergeSHA is the merge commit, the squashed commit or the
// last rebased one; brought are any other commits that it added to the base branch.
func (s *Server) Merge(number int, mergeSHA string, brought ...string) {
	s.t.Helper()
	defer s.lock()()
	pull := s.mustPull(number)
	s.setClosed(s.issues[number], true)
	pull.mergeSHA = cmp.Or(s.history.Resolve(mergeSHA), mergeSHA)
	pull.mergedAt = s.issues[number].ClosedAt
	pull.brought = slices.Clone(brought)
}

// SetLag makes the next lookups of a pull request trail behind.
func (s *Server) SetLag(number int, lag Lag) {
	s.t.Helper()
	defer s.lock()()
	s.mustPull(number).lag = lag
}

// AddReview submits a review and returns its id. state is APPROVED, CHANGES_REQUESTED, COMMENTED or PENDING.
func (s *Server) AddReview(number int, author, state string) int64 {
	s.t.Helper()
	defer s.lock()()
	pull := s.mustPull(number)
	review := reviewJSON{ID: s.nextID(), User: user(author), State: state}
	if state != "PENDING" {
		review.SubmittedAt = s.tick()
	}
	pull.reviews = append(pull.reviews, review)
	return review.ID
}

// DismissReview changes a review's state to DISMISSED, and leaves its time.
func (s *Server) DismissReview(number int, id int64) {
	s.t.Helper()
	defer s.lock()()
	reviews := s.mustPull(number).reviews
	at := slices.IndexFunc(reviews, func(review reviewJSON) bool { return review.ID == id })
	if at < 0 {
		s.t.Fatalf("fakegithub: no review %d on #%d", id, number)
	}
	reviews[at].State = "DISMISSED"
}

func (s *Server) mustPull(number int) *pull {
	s.t.Helper()
	pull := s.mustIssue(number).pull
	if pull == nil {
		s.t.Fatalf("fakegithub: #%d is not a pull request", number)
	}
	return pull
}
