<@page "Schedules" "Schedules">
<div class="heading"><h1>Schedules</h1></div>
<section class="card" id="schedules" data-live>
<@table schedules, ["Schedule", "State", "Cron", "Workflow", "Missed runs", "Overlap", "Next fire time", "#Actions"][0..<writable?then(8, 7)] "There is no schedule."; schedule>
  <td><a href="/workflows?attribute=schedule%3D${schedule.name?url}">${schedule.name}</a><div class="muted">${schedule.app}</div></td>
  <td><#if schedule.paused><@badge "Paused" "waiting"/><#else><@badge "Active" "success"/></#if></td>
  <td><span class="mono">${schedule.cron}</span><div class="muted">${schedule.zone}</div></td>
  <td>${schedule.workflowName}<#if schedule.queue??><div class="muted">on ${schedule.queue}</div></#if></td>
  <td>${schedule.missed?replace("_", " ")?lower_case}</td>
  <td>${schedule.overlap?lower_case}</td>
  <td><@relativeTime schedule.nextTick!""/></td>
  <#if writable><td><div class="actions">
    <#if schedule.paused><@button "/schedules/resume?${formatTargetQuery(schedule)}" "Resume"/><#else><@button "/schedules/pause?${formatTargetQuery(schedule)}" "Pause"/></#if>
    <@button "/schedules/trigger?${formatTargetQuery(schedule)}" "Run now" "Start a run of ${schedule.name} now?"/>
  </div></td></#if>
</@table>
</section>
</@page>
