//go:build conformance

package conformance

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// pullRequest starts a job on the merge of a branch into main, as GitHub makes it and actions/checkout fetches it.
func (p project) pullRequest(branch string, depth int) *job {
	s := p.runner
	s.dir = s.t.TempDir()
	merge := strings.TrimSpace(p.dev.run(`cd "$ORIGIN" && tree=$(git merge-tree --write-tree main ` + branch + `)
git update-ref refs/pull/7/merge "$(git commit-tree -m merge -p main -p ` + branch + ` "$tree")" && git rev-parse refs/pull/7/merge`))
	s = s.with("GITHUB_EVENT_NAME=pull_request", "GITHUB_REF=refs/pull/7/merge", "GITHUB_BASE_REF=main", "GITHUB_SHA="+merge)
	s.run(`git init -q && git remote add origin "file://$ORIGIN"
git fetch -q --depth ` + strconv.Itoa(depth) + ` origin "$GITHUB_REF" && git checkout -q --detach FETCH_HEAD`)
	return installedJob(s, p.installed)
}

func (p project) merge(branch string) {
	p.dev.t.Helper()
	p.dev.run(`git checkout -q main && git pull -q --no-rebase --no-edit origin ` + branch + ` && git push -q origin main`)
}

// playPullRequests follows a repository with a dependency that is not committed through the changes of a working week.
func playPullRequests(p project) {
	t := p.dev.t
	packages := t.TempDir()
	repository := httptest.NewServer(http.FileServer(http.Dir(packages)))
	defer repository.Close()
	p.dev = p.dev.with("PACKAGES="+packages, "REPOSITORY="+repository.URL)
	p.dev.run(`cd "$PACKAGES" && mkdir -p db/templates && for version in 1 2; do
  echo "{apiVersion: v2, name: db, version: $version.0.0}" > db/Chart.yaml
  echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {engine: v$version}}" > db/templates/config.yaml
  helm-3.19 package db
done && helm-3.19 repo index .`)
	p.push(`echo '*.tgz' > .gitignore && mkdir charts/shop
echo "{apiVersion: v2, name: shop, version: 0.1.0, dependencies: [{name: db, version: 1.0.0, repository: '$REPOSITORY'}]}" > charts/shop/Chart.yaml
chartest init charts/shop --dependency-update && rm -r charts/shop/charts`)
	p = p.withHooks("chartest-update")
	// The other branches are a bot's, which runs no hooks.
	bot := p
	bot.dev = p.dev.with("SKIP=chartest-update")

	thread := newThread(t)
	comment := func(branch string, texts ...string) string {
		t.Helper()
		j := p.pullRequest(branch, 2)
		thread.serve(j, "shop/charts")
		j.workflow("comment.yml", 0)
		body := thread.ours()
		j.judge("the comment", body, 0, 0, texts)
		return body
	}

	// A template changes, and the hook stops the commit until it has the goldens.
	p.dev.expect(1, `git checkout -qb color && `+changeColor+` && git commit -am color`, "files were modified by this hook")
	p.push("true")
	p.pullRequest("color", 1).workflow("check.yml", 0, "Charts: 1 passed, 0 failed, 1 unchanged")
	comment("color", `old "blue", new "green"`)

	// A bot bumps the dependency, and main moves on meanwhile.
	bot.push(`git checkout -qb bump main && sed -i.bak s/1.0.0/2.0.0/ charts/shop/Chart.yaml && rm charts/shop/*.bak`)
	p.pullRequest("bump", 1).workflow("check.yml", 1, `old "v1", new "v2"`)
	bot.merge("color")
	if body := comment("bump", `old "v1", new "v2"`); strings.Contains(body, "green") {
		t.Errorf("the comment has a change of main's:\n%s", body)
	}

	// Two branches are updated, and a push races the second job.
	p.checkout("bump").workflow("update.yml", 0)
	bot.push(`git checkout -qb api main && cp -r charts/web charts/api && rm -r charts/api/tests/golden`)
	p.pullRequest("api", 1).workflow("check.yml", 1, "golden-missing")
	comment("api", "charts/api", "ConfigMap/web")
	late := p.checkout("api")
	bot.push(`echo '  shape: round' >> charts/web/templates/config.yaml`)
	late.workflow("update.yml", 0, "The branch has moved")
	late.wantCommitted("true")
	for _, branch := range []string{"bump", "api"} {
		p.pullRequest(branch, 1).workflow("check.yml", 0)
		bot.merge(branch)
	}
	last := p.checkout("main")
	last.workflow("check.yml", 0, "Charts: 3 passed, 0 failed\n")
	last.run(`! git ls-files | grep tgz`)

	// No chart changes, but a workflow may change how all are tested.
	bot.push(`git checkout -qb notes main && echo notes > NOTES`)
	p.pullRequest("notes", 1).workflow("check.yml", 0, "No chart has changed")
	bot.push(`mkdir .github && echo '{}' > .github/check.yml`)
	p.pullRequest("notes", 1).workflow("check.yml", 0, "Charts: 3 passed")

	// One chart goes, one changes and one breaks, and the comment has all three.
	bot.push(`git checkout -qb mixed main && git rm -qr charts/api && echo '  size: small' >> charts/web/templates/config.yaml
echo 'name: [' > charts/shop/Chart.yaml`)
	mixed := p.pullRequest("mixed", 2)
	thread.serve(mixed, "shop/charts")
	mixed.workflow("comment.yml", 1)
	mixed.judge("the comment", thread.ours(), 0, 0, []string{"charts/api", "data.size", "unusable-chart"})

	// A fork's job may not comment.
	before := thread.ours()
	fork := p.pullRequest("notes", 2)
	thread.serve(fork, "fork/charts")
	fork.workflow("comment.yml", 0)
	fork.run(`cat "$GITHUB_STEP_SUMMARY"`, "No findings")
	if thread.ours() != before {
		t.Error("the job of a fork changed the comment")
	}
}

// A thread serves the comments of pull request 7 as GitHub's API does. It starts with more than a page of others'.
type thread struct {
	t   *testing.T
	url string

	mu       sync.Mutex
	comments []threadComment
	others   int
}

type threadComment struct {
	ID   int               `json:"id"`
	User map[string]string `json:"user"`
	Body string            `json:"body"`
}

const workflowUser = "github-actions[bot]"

func newThread(t *testing.T) *thread {
	th := &thread{t: t}
	for range 60 {
		th.add(workflowUser, "Another workflow wrote this.")
		th.add("reviewer", "<!-- chartest diff -->\nA person copied this.")
	}
	th.others = len(th.comments)

	const issues = "/repos/shop/charts/issues"
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+issues+"/7/comments", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		size, _ := strconv.Atoi(r.FormValue("per_page"))
		rest := th.comments[min((page-1)*size, len(th.comments)):]
		_ = json.NewEncoder(w).Encode(rest[:min(size, len(rest))])
	})
	mux.HandleFunc("POST "+issues+"/7/comments", func(_ http.ResponseWriter, r *http.Request) {
		th.add(workflowUser, th.body(r))
	})
	mux.HandleFunc("PATCH "+issues+"/comments/{id}", func(_ http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		if id < th.others {
			t.Errorf("the workflow edits comment %d, which is not its own", id)
		}
		th.comments[id].Body = th.body(r)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		th.mu.Lock()
		defer th.mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	th.url = server.URL
	return th
}

func (th *thread) add(user, body string) {
	th.comments = append(th.comments, threadComment{ID: len(th.comments), User: map[string]string{"login": user}, Body: body})
}

func (th *thread) body(r *http.Request) string {
	var sent threadComment
	if err := json.NewDecoder(r.Body).Decode(&sent); err != nil {
		th.t.Error(err)
	}
	return sent.Body
}

// serve makes the thread that of a job, whose pull request comes from the repository head.
func (th *thread) serve(j *job, head string) {
	j.terminal = j.with("GITHUB_API_URL=" + th.url)
	j.context["github.token"], j.context["github.event.pull_request.number"] = "token", "7"
	j.context["github.repository"], j.context["github.event.pull_request.head.repo.full_name"] = "shop/charts", head
}

// ours returns the comment that the workflow has added. There must be just one.
func (th *thread) ours() string {
	th.t.Helper()
	th.mu.Lock()
	defer th.mu.Unlock()
	added := th.comments[th.others:]
	if len(added) != 1 {
		th.t.Fatalf("got the new comments %+v, want one", added)
	}
	return added[0].Body
}
