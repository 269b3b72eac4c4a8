version: 1
guard:                                        # see guard.md
  protect: ["aws_db_instance.*"]              # consent is not enough: these need an approver too
  protect-stateful: false                     # protect every type that is known to hold data
  disposable: ["aws_ecs_task_definition.*"]   # may be destroyed at any time; protect wins
  max-replace: 20                             # more than this needs an approver; by default no limit
  max-destroy: 50                             # the same, for destroys of any kind
  approvers: ["some-login"]                   # by default anyone with write access
allow:                                        # this key may be repeated
  - root: prod                                # the root's name; by default "."
    address: aws_sns_topic.old                # exact: never a prefix or a pattern
    reason: replaced by the events topic
  - {root: envs/old, removed: true, reason: already destroyed}
drift:                                        # see drift.md
  ignore:
    - address: kubernetes_deployment.api
      attributes: ["spec[0].replicas"]        # without them, the whole resource
      root: prod                              # without it, every root
      reason: owned by the autoscaler
mask: ["corp_[a-z0-9]{32}"]                   # regular expressions; see security.md
roots:                                        # see monorepos.md; without this they are discovered
  - name: network
    path: network
  - name: prod
    path: envs/prod                           # also: workspace, var-file, backend-config, expect-identity
    depends-on: [network]
    watch: ["templates/**"]
    matrix: {role: deploy-prod}
