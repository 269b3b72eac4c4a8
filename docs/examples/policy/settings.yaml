# Pass this file as policy-data. Every key is optional; the values here are the policies' defaults.
settings:
  public_ports: []      # single ports that may be open to everyone, such as 443
  public_buckets: []    # addresses of resources that may make a bucket public
  required_tags: [Owner, Expiry]
  allowed_regions: [us-east-1, us-east-2, us-west-2, eu-west-1, eu-central-1]
  instance_sizes: [nano, micro, small, medium, large, xlarge, 2xlarge, serverless]
