name: tfwarden
description: Plan, guard and apply Terraform and OpenTofu changes, and report drift without false alarms.
branding:
  icon: shield
  color: purple

inputs:
  command:
    description: "What to do: `plan`, `drift`, `apply`, `unlock`, `roots`, `report`, `expired`."
    default: "plan"
  working-directory:
    description: "List of root directories or globs."
    default: "."
  roots:
    description: "In place of `working-directory`: `all`, `changed`, or a list of root names. For `command: roots` the default is `all`."
  plan-json:
    description: "Judge this `show -json` file and run no tool; `-` is standard input. For `plan` and `drift`."
  config:
    description: "The configuration file. Optional unless another is named."
    default: ".tfwarden.yml"
  name:
    description: "The root's name, for a run of one root. By default its path, with its workspace and var files."
  label:
    description: "Tells this run's comment from that of another run on the same roots."
  plan-json-out:
    description: "Keep the raw plan JSON in this file for other scanners, for a run of one root. It holds secrets."
  tool:
    description: "`terraform` or `tofu`. Detected by default."
  tool-version:
    description: "A version or a constraint. By default it comes from a version file or `required_version`."
  tool-path:
    description: "The binary to run. By default one on PATH that fits, else a download."
  tool-mirror:
    description: "Download the tool from here, in place of its makers' site."
  terragrunt:
    description: "`true`, or a version of Terragrunt: take its units for roots, and run the tool through it."
    default: "false"
  workspace:
    description: "The workspace. By default `TF_WORKSPACE`, or the selected one."
  var:
    description: "List of `name=value`. A piece that looks like a slip for an unset variable gets a warning."
  var-file:
    description: "List of variable files, relative to the root."
  backend-config:
    description: "List of `name=value`, or of files relative to the root."
  target:
    description: "List of addresses to limit the plan to."
  replace:
    description: "List of addresses to replace."
  destroy:
    description: "Plan to destroy everything. The guard still applies."
    default: "false"
  parallelism:
    description: "How many operations the tool runs at once."
  lock:
    description: "Lock the state while planning. Apply always locks."
    default: "true"
  lock-timeout:
    description: "How long to wait for the state lock."
    default: "5m"
  lock-id:
    description: "For `unlock`: the ID of the state lock to release. Any other lock stays."
  fmt-check:
    description: "Annotate the root's unformatted files, and deny the plan if there are any."
    default: "false"
  pre-run:
    description: "A bash script that runs once, before init."
  ssh-key:
    description: "A private key for modules that are fetched over SSH."
  ssh-known-hosts:
    description: "The `known_hosts` lines of the servers that `ssh-key` is for."
  git-token:
    description: "A token for modules that are fetched from this GitHub over HTTPS."
  expect-identity:
    description: "List of `aws:ACCOUNT` or `gcp:PROJECT`. Any other identity is an error before init."
  allow-destroy:
    description: "List of exact addresses that may be destroyed, for a run of one root. Reported as standing consent."
  policy:
    description: "List of Rego files and folders."
  policy-data:
    description: "List of JSON and YAML files and folders for the policies."
  policy-namespace:
    description: "List of Rego packages to evaluate; `*` for all."
    default: "main"
  sarif:
    description: "List of SARIF files or globs that scanners have written, such as TFLint, Trivy and Checkov."
  sarif-deny:
    description: "The level from which a scanner's finding on a changed resource denies the plan: `none`, `error` or `warning`."
    default: "none"
  mask:
    description: "List of further values never to show."
  github-token:
    description: "The token for GitHub's API. By default the workflow's own."
    default: ${{ github.token }}
  pr-number:
    description: "The pull request. By default the event's."
  base:
    description: "The commit or branch to compare with. By default it follows from the event."
  trusted-branches:
    description: "List of the branches that may apply, and keep drift issues and alerts; `*` matches any text, and only a pattern that starts with `refs/` matches a tag. By default the default branch."
  comment:
    description: "When to comment: `always`, `never`, or `changes`, which creates no comment for an empty plan but still updates an old one. With `never`, an apply still posts one line that marks the review as used."
    default: "always"
  pr-labels:
    description: "Keep one of the labels `tfwarden:no-changes`, `tfwarden:changes`, `tfwarden:destroy`, `tfwarden:denied` and `tfwarden:error` on the pull request."
    default: "true"
  refresh-only:
    description: "For `drift`: ignore code that was never applied, and count every outside change."
    default: "false"
  unmanaged:
    description: "For `drift`: `report` lists the objects that no root manages, and `strict` makes each a finding. Needs Terraform 1.14 or later."
    default: "false"
  fail-on-drift:
    description: "For `drift`: exit with status 2 when there is any."
    default: "false"
  issue:
    description: "For `drift`: keep one issue for each drifted root."
    default: "true"
  slack-webhook:
    description: "For `drift`: the URL of a Slack incoming webhook."
  pagerduty-key:
    description: "For `drift`: the routing key of a PagerDuty Events API v2 integration."
  pagerduty-url:
    description: "Where PagerDuty's events go."
    default: "https://events.pagerduty.com/v2/enqueue"
  page-after:
    description: "For `drift`: page when an issue has had no assignee for this long. By default only a failed check pages."
  plan-key:
    description: "32 or more random characters. Signs records, lets fingerprints cover secrets, and seals `plan-file`."
  plan-file:
    description: "The sealed plan that `plan` writes and `apply` reads. Needs `plan-key`."
  expect-fingerprint:
    description: "For `apply`: 16 or more digits of the fingerprint of a plan that you have read. With several roots, a list."
  expires-after:
    description: "For `apply` on a pull request: record the root as a temporary environment that lives this long, such as `72h`."
  concurrency:
    description: "How many roots are planned at once. By default one for each CPU."
  reports:
    description: "For `report`: list of report files, folders or globs."
  expect-roots:
    description: "For `report`: the `matrix` output that the reports must cover, or a list of root names."

outputs:
  exitcode:
    description: "`0` for no changes (drift: none), `1` for an error, `2` for changes (drift: found). A denied plan keeps its `2`. Written on every path."
  verdict:
    description: "`passed`, `denied` or `error`. A drift check that ran has passed, whatever it found."
  failure-reason:
    description: "Empty, `input`, `unavailable`, `init`, `plan`, `state-locked`, `denied`, `not-reviewed`, `plan-changed`, `superseded`, `apply`, `publish` or `cancelled`."
  changes:
    description: "`true` or `false`."
  to-add:
    description: "Resources to add, as the tool's `Plan:` line counts them."
  to-change:
    description: "Resources to change in place."
  to-destroy:
    description: "Resources to destroy, replaced ones included."
  to-replace:
    description: "Resources to replace."
  to-import:
    description: "Resources to import."
  to-move:
    description: "Resources that move to another address."
  to-forget:
    description: "Resources that leave the state without being destroyed."
  blocked:
    description: "JSON array of the blocked addresses, each once."
  access-widened:
    description: "How many resources widen access, the ordinary grants of new ones included."
  drift-count:
    description: "The number of drift findings."
  drift-ratio:
    description: "Findings over managed resources, from 0 to 1."
  unmanaged-count:
    description: "With `unmanaged`: how many objects no root manages. Empty unless all were listed."
  fingerprint:
    description: "The digest of what the plan changes. With several roots, those of the roots that change, with commas between."
  report-path:
    description: "The redacted JSON report, relative to the workspace."
  comment-url:
    description: "The comment that this run posted or edited."
  issue-url:
    description: "The drift issue that this run opened, edited or closed. With several roots, the first."
  plan-file:
    description: "The sealed plan that `plan` wrote, relative to the workspace."
  errored-state:
    description: "After an apply that could not store its state, and with `plan-key`: a sealed copy of that state to upload."
  outputs:
    description: "After `apply`: a JSON object of the root's outputs that hold no secret. With several roots, one for each name."
  matrix:
    description: "For `roots`: a value for `strategy.matrix`, with each root's `name`, `path` and `layer`. For `expired`: the same for the environments to tear down."
  count:
    description: "For `roots` and `expired`: how many there are. GitHub refuses an empty matrix, so test this first."

runs:
  using: docker
  image: Dockerfile
