<#function sumQueueField field>
  <#local sum = 0><#list queues as queue><#local sum += queue[field]></#list><#return sum>
</#function>
<#macro chart name title figure note>
  <section class="card">
    <div id="${name}-figure" data-live><h2>${title}</h2><p class="figure"><b>${figure}</b> <span class="muted">${note}</span></p></div>
    <div class="chart" id="${name}" role="img" aria-label="Chart: ${title}"></div>
  </section>
</#macro>
<#macro problemItem label tone url><li><@badge label tone/><span><#nested></span><a href="${url}">Show</a></li></#macro>
<#assign
  dead = executors?filter(executor -> !executor.alive)
  paused = queues?filter(queue -> queue.paused && queue.depth gt 0)
  estimatePrefix = activity?filter(sample -> sample.estimated)?has_content?then("about ", "")>
<@page "Overview" "Overview" true>
<div class="heading">
  <h1>Overview</h1>
  <@cacheAge/>
  <nav class="segments" aria-label="Time range">
    <#list {"2m": "2 minutes", "1h": "1 hour", "24h": "24 hours"} as key, label>
    <a href="/?range=${key}"<#if key == range> aria-current="true"</#if>>${label}</a>
    </#list>
  </nav>
</div>
<div id="series" hidden data-live
  data-times="[${activity?map(sample -> sample.start.epochSecond?c)?join(",")}]"
  data-succeeded="[${activity?map(sample -> sample.succeeded?c)?join(",")}]"
  data-failed="[${activity?map(sample -> sample.failed?c)?join(",")}]"
  data-depth="[${depths?join(",")}]"></div>
<div class="charts">
  <@chart "succeeded" "Throughput" "${estimatePrefix}${succeeded}" "succeeded · ${formatDuration(bucket)} per bar"/>
  <@chart "failed" "Failures" "${estimatePrefix}${failed}" "failed or timed out"/>
  <@chart "depth" "Queue depth" sumQueueField("depth") "enqueued now"/>
</div>
<section class="card" id="attention" data-live>
  <h2>Needs attention</h2>
  <#if problems?size + dead?size + paused?size == 0>
  <p><@badge "No problems" "success"/> No workflow is halted, stranded or blocked, and no lease has expired.</p>
  <#else>
  <ul class="problems">
    <#list problems as problem>
    <#assign condition = {"HALTED": "status=HALTED", "STRANDED": "status=unfinished&version=${(problem.version!'')?url}"}[problem.kind]!"status=ENQUEUED">
    <@problemItem problem.kind "halted" "/workflows?${condition}&app=${(problem.app!'')?url}">${problem.description}</@problemItem>
    <#list problem.blockedQueues as queue>
    <@problemItem "Blocked queue" "error" "/queues">These workflows hold concurrency slots of the queue <b>${queue}</b>.</@problemItem>
    </#list>
    </#list>
    <#list paused as queue>
    <@problemItem "Paused queue" "waiting" "/queues">The queue <b>${queue.name}</b> is paused with ${queue.depth} enqueued, the oldest for ${formatDuration(queue.oldestAge)}.</@problemItem>
    </#list>
    <#list dead as executor>
    <@problemItem "Dead executor" "error" "/executors"><b>${executor.executorId}</b> (${executor.app} ${executor.version}) last renewed its lease <@relativeTime executor.renewedAt/>.</@problemItem>
    </#list>
  </ul>
  </#if>
</section>
<div class="columns" id="summary" data-live>
  <section class="card">
    <h2>Queues</h2>
    <@table queues, ["Name", "#Enqueued", "#Running", "#Waiting", "#Oldest"] "No queue is declared."; queue>
      <td><a href="/workflows?queue=${queue.name?url}">${queue.name}</a> <#if queue.paused><@badge "Paused" "waiting"/></#if></td>
      <td class="number">${queue.depth}</td>
      <td class="number">${queue.running}</td>
      <td class="number">${queue.waiting}</td>
      <td class="number">${(queue.depth gt 0)?then(formatDuration(queue.oldestAge), "–")}</td>
    </@table>
  </section>
  <section class="card">
    <h2>Latest failures</h2>
    <@table failures, ["Workflow", "#Finished"] "No workflow has failed."; w>
      <td><@workflowLink w.id/><div class="reason" title="${w.reason!}">${w.reason!"Timed out"}</div></td>
      <td class="number"><@relativeTime w.finishedAt/></td>
    </@table>
  </section>
</div>
</@page>
