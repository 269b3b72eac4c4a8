terraform {
  required_providers {
    local = {
      # The full address lets OpenTofu use the same provider mirror.
      source = "registry.terraform.io/hashicorp/local"
    }
  }
}

resource "local_file" "settings" {
  filename = "${path.module}/settings.json"
  content  = jsonencode({ currency = "EUR", checkout = true })
}
