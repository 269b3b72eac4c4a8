package github

import (
	gh "github.com/google/go-github/v60/github"
)

const pageSize = 100

// maxRecentPages bounds the reading of a list that only ever grows.
const maxRecentPages = 3

// forEachItem hands visit every item of a paged list, until visit returns false.
func forEachItem[T any](fetch func(gh.ListOptions) ([]T, *gh.Response, error), visit func(T) bool) error {
	page := 1
	for {
		items, resp, err := fetch(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return explain(err)
		}
		for _, item := range items {
			if !visit(item) {
				return nil
			}
		}
		if resp.NextPage == 0 {
			return nil
		}
		if resp.NextPage <= page {
			return outagef("page %d leads back to page %d", page, resp.NextPage)
		}
		page = resp.NextPage
	}
}

// listAll returns a whole paged list, converted. After an error it returns nothing, so no part passes for the whole.
func listAll[T, U any](fetch func(gh.ListOptions) ([]T, *gh.Response, error), convert func(T) U) ([]U, error) {
	var list []U
	err := forEachItem(fetch, func(item T) bool {
		list = append(list, convert(item))
		return true
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

// firstPages returns the start of a paged list. isCut says that it goes on.
func firstPages[T any](pages int, fetch func(gh.ListOptions) ([]T, *gh.Response, error)) (list []T, isCut bool, err error) {
	for page := 1; page <= pages; page++ {
		items, resp, err := fetch(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, false, explain(err)
		}
		list = append(list, items...)
		if resp.NextPage == 0 {
			return list, false, nil
		}
	}
	return list, true, nil
}
