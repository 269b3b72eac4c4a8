guard:
  protect-access: true
volatile:
  - {address: null_resource.archive, attributes: [triggers.timestamp], root: prod, reason: holds the time}
