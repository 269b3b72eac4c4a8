package guard

import "strings"

// stateful lists the types whose destruction loses data that the configuration
// cannot bring back: databases, stores, disks, queues, keys, secrets, backups
// and what contains them.
var stateful = func() map[string]bool {
	types := map[string]bool{}
	for provider, names := range map[string]string{
		"aws": `db_instance rds_cluster rds_global_cluster db_snapshot db_cluster_snapshot dsql_cluster dynamodb_table
			dynamodb_global_table docdb_cluster docdbelastic_cluster neptune_cluster keyspaces_table keyspaces_keyspace qldb_ledger
			redshift_cluster redshiftserverless_namespace timestreamwrite_database timestreamwrite_table elasticache_cluster
			elasticache_replication_group elasticache_serverless_cache memorydb_cluster elasticsearch_domain opensearch_domain
			opensearchserverless_collection s3_bucket s3_directory_bucket s3tables_table s3tables_table_bucket glacier_vault
			ebs_volume ebs_snapshot efs_file_system fsx_lustre_file_system fsx_ontap_file_system fsx_ontap_volume
			fsx_openzfs_file_system fsx_windows_file_system backup_vault ecr_repository codecommit_repository codeartifact_repository
			kms_key secretsmanager_secret cognito_user_pool directory_service_directory sqs_queue kinesis_stream msk_cluster
			msk_serverless_cluster mq_broker cloudwatch_log_group glue_catalog_database lightsail_database route53_zone
			organizations_account kms_external_key kms_replica_key acmpca_certificate_authority cloudhsm_v2_cluster
			backup_logically_air_gapped_vault fsx_openzfs_volume s3vectors_vector_bucket s3vectors_index s3files_file_system
			neptunegraph_graph timestreaminfluxdb_db_instance timestreaminfluxdb_db_cluster memorydb_multi_region_cluster msk_topic
			cloudtrail_event_data_store prometheus_workspace ecrpublic_repository route53domains_domain docdb_cluster_snapshot
			neptune_cluster_snapshot redshift_cluster_snapshot lightsail_bucket lightsail_disk`,
		"google": `sql_database_instance sql_database alloydb_cluster spanner_instance spanner_database bigtable_instance
			bigtable_table bigquery_dataset bigquery_table firestore_database redis_instance redis_cluster storage_bucket
			compute_disk compute_region_disk compute_snapshot filestore_instance artifact_registry_repository kms_crypto_key
			kms_key_ring secret_manager_secret pubsub_topic pubsub_subscription logging_project_bucket_config dns_managed_zone project
			memorystore_instance secret_manager_regional_secret kms_crypto_key_version netapp_volume managed_kafka_cluster
			managed_kafka_topic healthcare_dataset healthcare_fhir_store healthcare_dicom_store backup_dr_backup_vault
			firebase_database_instance privateca_certificate_authority oracle_database_autonomous_database lustre_instance`,
		"azurerm": `mssql_server mssql_database mssql_managed_instance mssql_managed_database sql_server sql_database
			postgresql_server postgresql_database postgresql_flexible_server postgresql_flexible_server_database mysql_server
			mysql_database mysql_flexible_server mysql_flexible_database mariadb_server cosmosdb_account cosmosdb_sql_database
			cosmosdb_sql_container cosmosdb_mongo_database cosmosdb_mongo_collection redis_cache kusto_cluster kusto_database
			synapse_sql_pool storage_account storage_container storage_share storage_table storage_queue
			storage_data_lake_gen2_filesystem managed_disk snapshot netapp_volume recovery_services_vault
			data_protection_backup_vault container_registry key_vault key_vault_key key_vault_secret servicebus_namespace
			servicebus_queue eventhub eventhub_namespace log_analytics_workspace dns_zone resource_group
			managed_redis mongo_cluster cosmosdb_postgresql_cluster cosmosdb_table cosmosdb_cassandra_cluster cosmosdb_cassandra_keyspace
			cosmosdb_cassandra_table cosmosdb_gremlin_database cosmosdb_gremlin_graph synapse_workspace databricks_workspace
			key_vault_certificate key_vault_managed_hardware_security_module servicebus_topic private_dns_zone search_service
			elastic_san_volume`,
		"kubernetes": `persistent_volume persistent_volume_claim stateful_set namespace`,
		"vault": `mount namespace generic_secret kv_secret kv_secret_v2 transit_secret_backend_key keymgmt_key
			pki_secret_backend_key pki_secret_backend_root_cert database_secrets_mount kmip_secret_backend`,
		"postgresql": `database schema`,
	} {
		for name := range strings.FieldsSeq(names) {
			types[provider+"_"+name] = true
		}
	}
	return types
}()

func holdsData(resourceType string) bool { return stateful[strings.TrimSuffix(resourceType, "_v1")] }
