version: 2
seeds:
  - name: carrier_groups
    description: Carriers by business model, where a group can itself be in a group.
    data_tests:
      - vocab.groups:
          arguments: {child: cd_carrier, parent: cat_carrier_group}
  - name: carrier_group_statuses
    description: Which outermost groups the public table shows.
    data_tests:
      - vocab.statuses:
          arguments: {key: cat_carrier_group, status: cat_status, others: [beta]}
