<#macro limit name label limits><label>${label}<input name="${name}" value="${(limits[name]?c)!}" inputmode="numeric" placeholder="Unlimited"></label></#macro>
<#macro rate name label limits>
<div class="pair">
  <label>${label}<input name="${name}" value="${(limits[name].count?c)!}" inputmode="numeric" placeholder="Unlimited"></label>
  <label>Period (s)<input name="${name}Seconds" value="${limits[name]???then(formatSeconds(limits[name].period), "1")}" inputmode="decimal"></label>
</div>
</#macro>
<@page "Queues" "Queues">
<div class="heading"><h1>Queues</h1><@cacheAge/></div>
<section class="card" id="queues" data-live>
<@table queues, ["Queue", "State", "#Enqueued", "#Oldest", "#Running", "#Waiting", "#Delayed", "#Processes", "Limits", "#Actions"][0..<writable?then(10, 9)] "No queue is declared."; queue>
  <#assign limits = toLimitMap(queue.limits)>
  <td><a href="/workflows?queue=${queue.name?url}">${queue.name}</a><div class="muted">${queue.app!"unassigned"}</div></td>
  <td><#if queue.paused><@badge "Paused" "waiting"/><#elseif queue.liveProcesses == 0><@badge "Unserved" "halted"/><#else><@badge "Active" "success"/></#if></td>
  <td class="number">${queue.depth}</td>
  <td class="number">${(queue.depth gt 0)?then(formatDuration(queue.oldestAge), "–")}</td>
  <#list [queue.running, queue.waiting, queue.delayed, queue.liveProcesses] as count><td class="number">${count}</td></#list>
  <td>
    <#if limits.concurrency??><div>${limits.concurrency} concurrent</div></#if>
    <#if limits.workerConcurrency??><div>${limits.workerConcurrency} per process</div></#if>
    <#if limits.keyConcurrency??><div>${limits.keyConcurrency} per key</div></#if>
    <#if limits.rate??><div>${limits.rate.count} in ${formatDuration(limits.rate.period)}</div></#if>
    <#if limits.keyRate??><div>${limits.keyRate.count} per key in ${formatDuration(limits.keyRate.period)}</div></#if>
    <#if queue.overridden><div class="muted">overridden</div></#if>
  </td>
  <#if writable><td><div class="actions">
    <#if queue.paused><@button "/queues/resume?${formatTargetQuery(queue)}" "Resume"/><#else><@button "/queues/pause?${formatTargetQuery(queue)}" "Pause"/></#if>
    <details class="menu"><summary>Limits</summary>
      <form method="post" action="/queues/limits?${formatTargetQuery(queue)}">
        <@limit "concurrency" "Concurrency across all processes" limits/>
        <@limit "workerConcurrency" "Concurrency per process" limits/>
        <@limit "keyConcurrency" "Concurrency per key" limits/>
        <@rate "rate" "Rate limit" limits/>
        <@rate "keyRate" "Rate limit per key" limits/>
        <button class="primary">Save</button>
        <#if queue.overridden><button formaction="/queues/reset?${formatTargetQuery(queue)}">Reset to declared limits</button></#if>
      </form>
    </details>
  </div></td></#if>
</@table>
</section>
</@page>
