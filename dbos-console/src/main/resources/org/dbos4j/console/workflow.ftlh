<#include "timeline.ftlh">
<#macro property label><div><dt>${label}</dt><dd><#nested></dd></div></#macro>
<#assign w = workflow  id = "id=" + w.id?url  live = !w.status.isFinished()
  compensated = w.status.isFinished() && steps.items?filter(step -> step.kind == "undo")?has_content>
<@page w.id "Workflows">
<div id="workflow"<#if live> data-live</#if>>
<div class="heading">
  <div><p class="muted">${w.name}</p><h1><span class="mono">${w.id}</span> <@badge w.status/></h1></div>
  <div class="actions">
    <#if compensated><span class="muted">Its compensations have run, so it can only be forked.</span>
    <#elseif ["HALTED", "CANCELLED", "TIMED_OUT"]?seq_contains(w.status?string)><@button action="/workflow/resume?${id}" label="Resume" class="primary"/>
    <#elseif w.status == "ERROR"><@button action="/workflow/retry?${id}" label="Retry" class="primary"/></#if>
    <#if writable>
    <details class="menu"><summary>Fork</summary>
      <form method="post" action="/workflow/fork?${id}">
        <p class="muted">A fork copies the history before the position, and executes the remaining calls again.</p>
        <#-- The position never defaults to 0, which would repeat every step, payments included. -->
        <label>From position<input name="position" value="<#if (w.failedPosition!-1) gte 0>${w.failedPosition?c}</#if>" placeholder="A # in the timeline" inputmode="numeric" required></label>
        <label>New ID<input name="newId" placeholder="Generated"></label>
        <label>Version<input name="version" placeholder="${w.version!}"></label>
        <button class="primary">Start the fork</button>
      </form>
    </details>
    </#if>
    <#if live && !w.stopping??><@button "/workflow/cancel?${id}" "Cancel" "Cancel this workflow and its children? Its compensations will run." "danger"/></#if>
  </div>
</div>
<p class="explanation ${w.status?lower_case}">${explanation}</p>
<dl class="card properties">
  <#if blockLinks?has_content><@property "Blocked by"><#list blockLinks as link><a href="${link.url}" title="${link.reason.description()}">${link.label}</a><#sep>, </#list></@property></#if>
  <@property "Created"><@relativeTime w.createdAt/></@property>
  <#if w.startedAt??><@property "Started"><@relativeTime w.startedAt/></@property></#if>
  <#if w.finishedAt??><@property "Finished"><@relativeTime w.finishedAt/></@property></#if>
  <#if w.wakeAt??><@property "Due"><@relativeTime w.wakeAt/></@property></#if>
  <#if w.timeout??><@property "Timeout">${formatDuration(w.timeout)}</@property></#if>
  <#if w.app??><@property "Application">${w.app}</@property></#if>
  <#if w.version??><@property "Version">${w.version}</@property></#if>
  <#if w.queue??><@property "Queue"><a href="/workflows?queue=${w.queue?url}">${w.queue}</a></@property></#if>
  <#if w.key??><@property "Key">${w.key}</@property></#if>
  <#if w.priority != 0><@property "Priority">${w.priority}</@property></#if>
  <#if w.executorId??><@property "Executor">${w.executorId}</@property></#if>
  <#if w.generation != 0><@property "Generation">${w.generation}</@property></#if>
  <#if w.parentId??><@property "Parent"><@workflowLink w.parentId/></@property></#if>
  <#if w.forkedFrom??><@property "Forked from"><@workflowLink w.forkedFrom/></@property></#if>
  <#list w.attributes as name, text><@property name><a href="/workflows?attribute=${name?url}%3D${text?url}">${text}</a></@property></#list>
</dl>
<section class="card">
  <h2>Timeline</h2>
  <@bars timeline w.id/>
  <nav class="pages" aria-label="Pages of the history">
    <#if after??><a href="/workflow?${id}">First calls</a></#if>
    <#if steps.next??><a rel="next" href="/workflow?${id}&amp;after=${steps.next?url}">Later calls</a></#if>
  </nav>
</section>
<div class="columns">
  <section class="card"><h2>Arguments</h2><@storedValue w.arguments/></section>
  <#if w.result??><section class="card"><h2>Result</h2><@storedValue w.result/></section></#if>
  <#if w.error??><section class="card"><h2>Error</h2><p class="exception">${w.reason!}</p><@storedValue w.error/></section></#if>
</div>
<#if children.items?has_content>
<section class="card">
  <h2>Children</h2>
  <@workflowTable children.items ""/>
  <#if children.next??><nav class="pages"><a href="/workflows?parent=${w.id?url}">All children</a></nav></#if>
</section>
</#if>
<#if events?has_content>
<section class="card">
  <h2>Events</h2>
  <@table events?keys, ["Key", "Latest value"] ""; key><td>${key}</td><td><@storedValue events[key]/></td></@table>
</section>
</#if>
<#if messages.items?has_content>
<section class="card">
  <h2>Messages<#if messages.next??> (the first ${messages.items?size})</#if></h2>
  <@table messages.items, ["Topic", "State", "Sent", "Value"] ""; message>
    <td>${message.topic}</td><td><@badge message.state/></td><td><@relativeTime message.sentAt/></td><td><@storedValue message.value/></td>
  </@table>
</section>
</#if>
</div>
</@page>
