package roots

// TerragruntVersionFile pins Terragrunt's version for the units below it.
const TerragruntVersionFile = ".terragrunt-version"
