<@page "Executors" "Executors">
<div class="heading"><h1>Executors</h1></div>
<section class="card" id="executors" data-live>
<@table executors, ["Executor", "State", "Application", "Version", "Started", "Lease renewed", "Queues", "Workflows"] "No process holds a lease."; executor>
  <td>${executor.executorId}<div class="muted">${executor.process}</div></td>
  <td><#if !executor.alive><@badge "Dead" "error"/><#elseif executor.retired><@badge "Retiring" "waiting"/><#else><@badge "Alive" "success"/></#if></td>
  <td>${executor.app}</td>
  <td>${executor.version}</td>
  <td><@relativeTime executor.startedAt/></td>
  <td><@relativeTime executor.renewedAt/></td>
  <td>${executor.queues?join(", ", "–")}</td>
  <td><details><summary>${executor.workflows?size} registered</summary>
    <#list executor.workflows as name><div><a href="/workflows?name=${name?url}">${name}</a></div></#list>
  </details></td>
</@table>
</section>
</@page>
