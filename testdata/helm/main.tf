# plan.json is the plan of this root from tag 1 to tag 2, with another dsn.txt. It was made with Terraform 1.15.5, the Helm
# provider 3.1.2 and the Kubernetes provider 3.1.0, against a real API server. The chart's notes print sentry.dsn.
variable "tag" {}
resource "helm_release" "app" {
  name          = "app"
  chart         = "./chart"
  wait          = false
  values        = [yamlencode({ image = { tag = var.tag }, pin = sensitive(lower("Q7Z")), sentry = { dsn = sensitive(file("dsn.txt")) } }), "replicas: ${var.tag}"]
  set_sensitive = [{ name = "a.b", value = lower("SET-SENSITIVE") }]
}
resource "kubernetes_manifest" "s" {
  manifest = { apiVersion = "v1", kind = "Secret", metadata = { name = "s", namespace = "default", labels = { v = "v${var.tag}" } }, data = { cookie = base64encode("cookie-value-${var.tag}") } }
}
resource "kubernetes_secret_v1" "t" {
  metadata { name = "t" }
  data = { username = "postgres", pw = "letmein${var.tag}" }
}
resource "kubernetes_config_map_v1" "c" {
  metadata { name = "c" }
  data = { engine = "postgres${var.tag}", url = "postgres://postgres:letmein${var.tag}@db/app" }
}
