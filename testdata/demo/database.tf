# Stands in for a database: terraform_data needs no cloud.
resource "terraform_data" "orders_db" {
  input = {
    engine     = "postgres"
    storage_gb = 100
  }
}
