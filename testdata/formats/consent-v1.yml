allow:
  - {root: prod, pull-request: 12, addresses: [aws_sns_topic.old, aws_sqs_queue.old], reason: replaced by events}
  - {root: prod, pull-request: 12, under: module.fleet, count: 40, reason: the fleet shrinks}
  - {root: "app:eu", state: 3f9a61c2, pull-request: 12, address: aws_db_instance.old, reason: migrated}
